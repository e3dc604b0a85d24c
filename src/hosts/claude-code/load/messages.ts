import { defineMessages } from '../../../core/message.ts';

const REMOVE_FENCE = 'Remove the --- from that line: front matter ends at the first one, even inside a value.';

export const createMessage = defineMessages('claude-code-load', {
  // Why a definition does not load: clauses.
  noFrontMatter: {
    text: 'the file has no front matter',
    suggestion: 'If it is meant as an agent, add front matter with a name and a description.',
  },
  lateFrontMatter: {
    text: 'the front matter does not start on the first line',
    suggestion: 'Remove the text before it.',
  },
  unclosedFrontMatter: { text: 'the front matter is never closed', suggestion: 'End it with a line of ---.' },
  byteOrderMark: { text: 'the file starts with a byte order mark', suggestion: 'Save it as UTF-8 without the mark.' },
  invalidYaml: {
    text: 'the front matter is not valid YAML',
    fingerprint: 'the YAML at the top is not valid',
    suggestion: 'Indent continuation lines, quote values that contain symbols, and put a space after each key.',
  },
  colon: { text: 'a value has an unquoted colon', suggestion: 'Put the value in quotes.' },
  crlf: {
    text: 'a value needs quotes and the lines end in CRLF',
    suggestion: 'Put the value in quotes, or save the file with LF line endings.',
  },
  tab: { text: 'a line is indented with a tab', suggestion: 'Indent with spaces.' },
  repeatedKey: { text: 'a key is repeated', suggestion: 'Keep only one of them.' },
  missingKey: { text: 'the front matter has no {{key}}', suggestion: 'Add a {{key}}, as a string.' },
  truncatedBeforeKey: { text: 'a --- inside a value ends the front matter before {{key}}', suggestion: REMOVE_FENCE },
  leadingHyphenInName: { text: 'the name starts with a hyphen', suggestion: 'Remove the hyphen.' },
  longName: { text: 'the name has more than 256 characters', suggestion: 'Shorten the name.' },
  colonInName: { text: 'the name has a colon', suggestion: 'Use a hyphen instead.' },
  symlinkedAgent: {
    text: "it is a symlink in a plugin's agents directory",
    fingerprint: "it is a link in a plugin's agents folder",
    suggestion: 'Link the directory instead, or copy the file.',
  },

  // Definitions that load.
  nonScalarModel: {
    text: 'ignores the model of {{subagents}}: it is not a single value',
    suggestion: 'Write one alias or id.',
  },
  misspeltDefinitionKey: { text: 'ignores the key {{key}} in {{subagents}}', suggestion: 'Did you mean {{name}}?' },
  truncatedSetting: {
    text: 'never reads the {{key}} of {{subagents}}: a --- inside a value ends the front matter early',
    fingerprint: 'never sees the {{key}} of {{subagents}}: a --- inside a value ends the front matter early',
    suggestion: REMOVE_FENCE,
  },

  // Settings files.
  settingsIgnored: 'silently ignores all of {{file}}: {{cause}}',
  managedSettingsRejected: 'cannot read {{file}}: {{cause}}',
  inlineSettings: 'the given settings',
  fileWithKeys: '{{file}}, with its {{keys}}',
  invalidJson: { text: 'it has {{error}}', suggestion: 'Make it strict JSON.' },
  nonObjectSettings: { text: 'it is not a JSON object', suggestion: 'Enclose it in braces.' },
  invalidValue: { text: 'the value of {{key}} is not accepted', suggestion: 'Make it {{expected}}.' },
  misplacedVariable: { text: 'ignores {{key}} in settings', suggestion: 'Set {{name}} inside "env".' },
  misspeltSettingsKey: { text: 'ignores {{key}} in settings', suggestion: 'Did you mean {{name}}?' },

  // The `expected` argument of `invalidValue`.
  string: 'a string',
  boolean: 'true or false',
  object: 'an object',
  list: 'a list',
  stringList: 'a list of strings',
  integer: 'a whole number',
  positive: 'at least 1',
  schemaUrl: 'https://json.schemastore.org/claude-code-settings.json',
  permissionMode: 'a permission mode, such as acceptEdits',
  wellFormedRules: 'a list of well-formed rules, such as Bash(npm run:*)',
  plainBashRule: 'use Bash instead of Bash(*)',
  hookLists: 'entries that each have a "hooks" list',
  knownEvents: 'name only known events',

  // Plugins and marketplaces.
  manifestNotLoaded: 'loads nothing from {{file}}: {{cause}}',
  pluginRejected: {
    text: 'rejects the whole plugin {{plugin}}: {{cause}}',
    fingerprint: 'refuses the whole plugin {{plugin}}: {{cause}}',
  },
  nonRelativePath: { text: 'a path in "{{key}}" does not start with ./', suggestion: 'Start each path with ./.' },
  agentsDirectory: {
    text: '"agents" names a directory',
    fingerprint: '"agents" names a folder',
    suggestion: 'List each .md file, or remove the key to load the agents directory.',
  },
  missingAgent: {
    text: 'cannot find {{path}}, which the plugin {{plugin}} lists as an agent',
    suggestion: 'Correct the path, or remove it from the list.',
  },
  missingPluginSource: {
    text: 'cannot install a plugin of the marketplace: the source directory does not exist',
    fingerprint: 'cannot install a plugin of the marketplace: the source folder does not exist',
    suggestion: 'Correct the path, or remove the entry.',
  },

  // claude-code-action.
  removedFlagInput: {
    text: 'never gets the {{input}} input: claude-code-action v1 has none',
    suggestion: 'Put {{flag}} in claude_args instead.',
  },
  removedEnvInput: {
    text: 'never gets the claude_env input: claude-code-action v1 has none',
    suggestion: "Set the variables in the step's env instead.",
  },
  overwrittenVariable: {
    text: 'never gets {{variable}}: claude-code-action overwrites it',
    suggestion: 'Set the input {{input}} to true instead.',
  },
  commentedFlag: {
    text: 'never gets {{flag}} from claude_args: claude-code-action drops everything after an unquoted #',
    suggestion: 'Move the comment to a line of its own, or put the value that contains # in quotes.',
  },
  overriddenModelFlag: {
    text: 'never gets --model from claude_args: claude-code-action prefers ANTHROPIC_MODEL',
    suggestion: 'Remove one of the two.',
  },
});
