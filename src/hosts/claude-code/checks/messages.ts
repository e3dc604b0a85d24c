import { defineMessages } from '../../../core/message.ts';

export const createMessage = defineMessages('claude-code-check', {
  userEffortLevel: {
    text: 'ignores effortLevel in user settings: it does not apply to the current models',
    suggestion: "Set it for each model under modelSettings, or in the project's settings.",
  },
  overriddenInFile: {
    text: 'ignores {{key}}: {{source}} in the same file overrides it',
    suggestion: 'Remove one of the two.',
  },
  managedOnly: { text: 'ignores {{key}} outside managed settings', suggestion: 'Use availableModels instead.' },
  inventedKey: { text: 'has no setting {{key}}', suggestion: 'Use {{name}} instead.' },
  requiresFork: {
    text: 'ignores the agent of a skill or command that is not forked',
    suggestion: 'Add context: fork to run it as a subagent.',
  },
  agentNamePrefix: {
    text: "ignores the agent of {{subagents}}, and uses general-purpose: the name lacks its plugin's prefix",
    suggestion: 'Write the full name, as in {{name}}.',
  },
  agentNameCase: {
    text: 'ignores the agent of {{subagents}}, and uses general-purpose: names are case-sensitive',
    suggestion: 'Write the exact name, as in {{name}}.',
  },
  unknownAgent: {
    text: 'ignores the agent of {{subagents}}, and uses general-purpose: no agent has that name',
    suggestion: 'Correct the name, or add the agent. If it is in your home directory, pass --user.',
  },
  pluginSetting: {
    text: "ignores model settings in a plugin's settings.json",
    suggestion: "Set the model and effort in the plugin's agents, or in the project's settings.",
  },
  misplacedDefinition: { text: 'never reads the model of a file {{location}}', suggestion: 'Move it to {{path}}.' },
  outsideAgents: 'outside its agents directory',
  notSkillFile: 'in its skills directory that is not named SKILL.md',
  unlistedAgent: {
    text: 'does not load an agent of the plugin {{plugin}}: the "agents" list in the manifest omits it',
    suggestion: 'Add the file to the list, or remove the key to load the whole agents directory.',
  },
  unknownId: {
    text: 'sends "{{id}}" as the model of {{subagents}}, and the Anthropic API has no such id',
    suggestion: 'Did you mean {{expected}}?',
  },
  inlineSkillModel: 'cannot run a skill or command on its model "{{id}}": {{cause}}',
  // The `cause` of `inlineSkillModel`.
  noSuchModel: { text: 'no model has that id', suggestion: '{{suggestion}}' },
  retired: { text: 'the Anthropic API retired it on {{date}}', suggestion: '{{suggestion}}' },
});
