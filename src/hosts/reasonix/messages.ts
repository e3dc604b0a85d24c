import { defineMessages } from '../../core/message.ts';

export const createMessage = defineMessages('reasonix', {
  // Config files
  droppedFile: 'drops all of {{path}}',
  invalidToml: { text: 'it has {{cause}}', suggestion: 'Fix the TOML.' },
  typeMismatch: { text: 'a value has the wrong type', suggestion: 'Make it a {{expected}}.' },
  unreadFile: { text: 'does not read {{path}}: {{cause}}', suggestion: 'Move its settings to {{effectivePath}}.' },
  wrongProjectPath: "a project's file is {{path}}",
  nestedProjectFile: 'without --dir it looks only at the git root',
  supersededUserFile: { text: '{{path}} supersedes it', fingerprint: '{{path}} takes its place' },
  misplacedAgentKey: { text: 'reads {{key}} only in the [agent] table', suggestion: 'Move it there.' },
  misplacedDefault: { text: 'reads default_model only at the top level', suggestion: 'Move it above the first table.' },
  invalidMap: {
    text: 'ignores {{key}}, which is not a table',
    fingerprint: 'passes over {{key}}, which is not a table',
    suggestion: 'Give it a table by skill name, or use {{scalarKey}} for all subagents.',
  },
  unusedEntry: 'does not use the entry {{name}} of {{map}}: {{cause}}',
  entryForInlineSkill: { text: 'that skill runs inline', suggestion: 'Add runAs: subagent to the skill.' },
  entryForUnknownName: { text: 'no subagent has that name', suggestion: 'Did you mean {{expected}}?' },
  ignoredProjectModel: {
    text: "ignores the project's default_model, which no provider has",
    fingerprint: "passes over the project's default_model, which no provider has",
    suggestion: 'Name a model that a provider lists, or remove the key.',
  },
  projectRoleEffort: { text: "ignores role_efforts in a project's file", suggestion: 'Use subagent_effort.' },
  unapprovedProvider: {
    text: 'ignores {{value}}: its provider is declared by the project and is not approved',
    suggestion: "Review the provider's base_url, then run reasonix trust in the project.",
  },
  droppedEffort: {
    text: 'does not apply the effort {{level}} to {{subagents}}: {{model}} does not take it',
    suggestion: 'Set a level that the model takes in subagent_efforts.',
  },
  unusedTaskEntry: {
    text: 'does not use the entry task: a subagent without a skill runs on the main model',
    suggestion: 'Remove the entry, or define a skill for the work.',
  },

  // Skills
  unsupportedAgentFile: {
    text: 'does not read .reasonix/agents: its subagents are skills',
    suggestion: 'Move the file to .reasonix/skills and add runAs: subagent.',
  },
  runsInline: 'runs {{subagents}} inline, on the main model: {{cause}}',
  invalidYaml: {
    text: 'the front matter has {{cause}}, so every key is dropped',
    suggestion: 'Fix that line. Quote a value that contains a colon or starts with a bracket.',
  },
  invalidRunAs: { text: 'only the exact words runAs: subagent make a subagent', suggestion: 'Write runAs: subagent.' },
  inlineModel: { text: 'model counts only in a subagent', suggestion: 'Add runAs: subagent, or remove the model.' },
  nestedKey: {
    text: 'takes the {{key}} of {{subagents}} from a later, nested {{key}} key',
    suggestion: 'Rename the nested key, or move it above this one.',
  },
  misspelledSkillKey: { text: 'does not read the key {{name}} of {{subagents}}', suggestion: 'Did you mean {{key}}?' },

  // Failures. Each takes one of the causes and one of the suggestions below.
  startupFailure: { text: 'does not start: {{cause}}', suggestion: '{{suggestion}}' },
  spawnFailure: { text: 'cannot start {{subagents}}: {{cause}}', suggestion: '{{suggestion}}' },

  // Causes
  invalidKind: 'the provider {{provider}} has no valid kind',
  unlistedDefault: 'the provider {{provider}} does not list its default model',
  claudeAlias: '{{value}} is a Claude Code alias, and no provider has a model of that name',
  claudeAliasInRepo: '{{value}} is a Claude Code alias, and no provider in the repo has a model of that name',
  unknownModel: 'no provider has the model {{value}}',
  unsupportedEffort: '{{model}} does not take the effort {{level}}',

  // Suggestions
  setKind: 'Set its kind to one of {{kinds}}.',
  approveProvider: "Review the base_url of the project's provider, then run reasonix trust to approve it.",
  listDefault: 'Add it to models.',
  useListedModel: 'Name a model that a provider lists.',
  addMapEntry: 'Give the skill an entry under [agent.subagent_models] in reasonix.toml, which outranks its own model.',
  didYouMean: 'Did you mean {{expected}}?',
  useProvider: 'Name one of the providers ({{providers}}) or a model that it lists.',
  useLevel: 'Use one of {{levels}}.',
  declareLevels: 'Remove the effort, or give the provider {{provider}} a list of supported_efforts.',
  withPrecedenceNote: '{{suggestion}} subagent_model does not override it.',
});
