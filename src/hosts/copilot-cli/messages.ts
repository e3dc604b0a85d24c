import { defineMessages } from '../../core/message.ts';

export const createMessage = defineMessages('copilot-cli', {
  noFrontMatter: {
    text: 'the file has no front matter',
    suggestion: 'If it is meant as an agent, add front matter with a description.',
  },
  invalidYaml: {
    text: 'the front matter has {{error}}',
    suggestion: 'Quote values that contain a colon or other symbols, and write each key once.',
  },
  missingKey: { text: 'the front matter has no {{key}}', suggestion: 'Add a {{key}}.' },
  invalidValue: { text: '{{key}} is not {{expected}}', suggestion: 'Make {{key}} {{expected}}.' },
  string: 'a string',
  stringOrList: 'a string or a list of strings',
  modelList: { text: 'model is a list', suggestion: 'Write one model, or require a release that accepts a list.' },
  builtInWins: {
    text: 'ignores the file of {{subagents}}: the built-in agent of that name takes precedence',
    suggestion: 'Rename the agent.',
  },
  misspeltKey: { text: 'ignores the key {{key}} in {{subagents}}', suggestion: 'Did you mean {{name}}?' },
  modelIgnored: {
    text: 'ignores the model of {{subagents}} on a custom provider',
    suggestion: 'Require a release that supports it.',
  },
  repoSubagentSettings: {
    text: "ignores subagents in a repo's settings",
    suggestion: "Set the model in the agent's file, or move the key to ~/.copilot/settings.json.",
  },
  claudeCodeAlias: {
    text: 'has no model "{{model}}" for {{subagents}}: it does not expand the aliases of Claude Code',
    suggestion:
      'Add an agent of the same name to .github/agents with a full model id. It replaces the one in .claude/agents.',
  },
  unexpandedName: {
    text: 'sends "{{model}}" as the model of {{subagents}} to the custom provider, and no model has that id',
    suggestion: "Write the provider's model id, or remove the key to use the main model.",
  },
});
