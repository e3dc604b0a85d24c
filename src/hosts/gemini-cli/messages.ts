import { defineMessages } from '../../core/message.ts';

export const createMessage = defineMessages('gemini-cli', {
  // Why the host does not start.
  invalidSettings: {
    text: '{{file}} has {{cause}}',
    suggestion: 'Save it as plain JSON. Comments are allowed; trailing commas and a byte order mark are not.',
  },
  actionInput: "the action's settings input",
  byteOrderMark: 'a byte order mark',
  nonObjectRoot: { text: 'a root value that is not an object', fingerprint: 'no object at its top' },

  // Why an agent is not loaded.
  symbolicLink: { text: 'the file is a link', suggestion: 'Copy the file, or link its directory.' },
  missingFrontMatter: { text: 'the file has no front matter', suggestion: 'Add it, or start the name with _.' },
  invalidYaml: { text: 'the front matter has {{cause}}', suggestion: 'Fix the YAML.' },
  invalidToml: { text: 'the file has {{cause}}', suggestion: 'Fix the TOML.' },
  irregularFence: { text: 'the file has {{cause}}', suggestion: 'Save it with only --- on its first line.' },
  fenceWhitespace: 'spaces after its first ---',
  unknownKey: { text: 'it does not allow {{key}}', suggestion: 'Remove the key.' },
  misspelledKey: { text: 'it does not allow {{key}}', suggestion: 'Did you mean {{match}}?' },
  namedKey: 'the key {{name}}',
  redactedKey: 'one of its keys',
  unknownTool: { text: 'it lists a tool that the host does not have', suggestion: 'Use a name such as read_file.' },
  rejectedTool: { text: 'it has no tool {{tool}}', suggestion: 'Remove it from tools.' },
  unsupportedAgents: { text: 'it has no custom agents', suggestion: 'Use a newer release.' },
  unsupportedFormat: {
    text: 'it reads only {{format}} agents',
    suggestion: 'Use a Markdown file with front matter, and a release that reads it.',
  },
  disabledAgents: { text: 'custom agents are off by default', suggestion: 'Set experimental.enableAgents to true.' },
  typeMismatch: { text: '{{key}} must be {{expected}}', suggestion: 'Set {{key}} to {{expected}}.' },

  // Values of `expected`.
  agentName: 'a name in lower case, digits, - and _',
  agentKind: 'local or remote',
  nonEmptyString: { text: 'a non-empty string', fingerprint: 'some text' },
  positiveInteger: { text: 'a positive integer', fingerprint: 'a whole number above 0' },
  string: 'a string',
  number: 'a number',
  list: 'a list',
  table: 'a table',

  // Ignored and invalid settings.
  flatModelKey: { text: 'ignores a plain model key', suggestion: 'Write it as model.name.' },
  shadowedFile: {
    text: 'ignores the file of {{subagents}}: the built-in agent of that name takes precedence',
    fingerprint: 'ignores the file of {{subagents}}: the built-in agent of that name wins',
    suggestion: "Rename the agent, or set the built-in's model under agents.overrides.",
  },
  unusedAgentEntry: { text: 'applies the entry {{key}} to no agent', suggestion: 'Did you mean {{expected}}?' },
  misplacedModel: {
    text: 'ignores a model for {{subagents}} outside modelConfig',
    suggestion: 'Move it to modelConfig.model.',
  },
  ignoredThinking: {
    text: 'ignores this thinking setting for {{subagents}}',
    suggestion: 'Move it to a modelConfigs.overrides entry whose overrideScope is the agent.',
  },
  invalidModel: {
    text: 'uses "{{value}}" as the model id of {{subagents}}, but it is not a model',
    fingerprint: 'takes "{{value}}" as the model id of {{subagents}}, and it is no model',
    suggestion: '{{fix}}',
  },
  useMatch: 'Did you mean {{match}}?',
  useAliasOrId: 'Use pro, flash, flash-lite, auto or a full id.',
});
