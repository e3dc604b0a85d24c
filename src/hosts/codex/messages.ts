import { defineMessages } from '../../core/message.ts';

export const createMessage = defineMessages('codex', {
  // Why a config file or a role is not loaded.
  syntaxError: { text: 'the file has {{cause}}', suggestion: 'Fix the TOML.' },
  notString: { text: '{{key}} is not a string', suggestion: 'Put it in quotes.' },
  notTable: { text: '{{key}} is not a table', suggestion: 'Remove it, or make it a table.' },
  missingKey: { text: 'it has no {{key}}', suggestion: 'Add {{key}}.' },
  unknownKey: { text: 'it has the unknown key {{key}}', suggestion: 'Remove the key.' },
  misspelledKey: { text: 'it has the unknown key {{key}}', suggestion: 'Did you mean {{match}}?' },
  markdownRole: {
    text: 'does not read a Markdown agent: its roles are TOML files',
    suggestion: 'Convert the file to TOML.',
  },
  missingFile: { text: 'its config_file is missing', suggestion: 'Make the path relative to the declaring file.' },
  unknownAgentsKey: {
    text: '[agents] has no setting {{key}}',
    suggestion: 'Remove the key, or require a release that supports it.',
  },
  unparsableEffort: {
    text: '{{effort}} is not a valid effort',
    fingerprint: '{{effort}} is no effort',
    suggestion: 'Use one of: {{efforts}}.',
  },
  missingProfile: { text: 'there is no profile {{name}}', suggestion: 'Add its table to config.toml.' },
  legacyProfile: {
    text: 'config.toml can no longer hold a profile',
    suggestion: 'Move its settings to NAME.config.toml beside the user config, and pass --profile NAME.',
  },
  untrusted: {
    text: 'the run does not trust the project',
    suggestion: 'To use .codex/ in this run, point CODEX_HOME at it, or pass --trust to a release that has the flag.',
  },
  noTrustFlag: { text: 'it has no flag --trust', suggestion: 'Remove the flag, or use a newer release.' },
  markedUntrusted: { text: 'the project is marked as untrusted', suggestion: 'Change its trust_level to use .codex/.' },
  skipsProjectConfig: "skips the project's config.toml",

  // Why a spawn fails.
  unlistedModel: { text: '{{model}} is not in the bundled catalogue', suggestion: '{{fix}}' },
  v1Model: { text: "the main model's spawn tool does not take {{model}}", suggestion: 'Set it in a role file.' },
  unsupportedEffort: { text: '{{model}} does not take the effort {{effort}}', suggestion: '{{fix}}' },
  symbolicLink: { text: 'its file is a symbolic link', suggestion: 'Copy the file, or link its directory.' },
  missingModel: { text: 'neither its file nor any config.toml names a model', suggestion: 'Set model in one of them.' },

  // Ignored and invalid settings.
  roleMismatch: 'ignores the model of {{subagents}}: {{cause}}',
  forkSkipsDefaultRole: {
    text: 'a plain spawn forks the conversation, and a fork skips the role named default',
    suggestion: 'Rename the role, or set agents.default_subagent_model.',
  },
  rolesHidden: {
    text: "the main model's spawn tool cannot name a role",
    suggestion: 'Use another release, or an older main model.',
  },
  misplacedModel: {
    text: 'ignores the model in the [agents] table of {{subagents}}',
    suggestion: 'Move it to the file that config_file names.',
  },
  ignoredProvider: {
    text: "ignores the model_provider of {{subagents}}, and sends its model to the conversation's provider",
    suggestion: 'Use a model that this provider serves.',
  },
  projectProfile: {
    text: "ignores profile in a project's config",
    suggestion: 'Pass --profile, or set the keys directly.',
  },
  invalidModel: {
    text: 'uses "{{value}}" as the model id of {{subagents}}, but it is not a model',
    fingerprint: 'takes "{{value}}" as the model id of {{subagents}}, and it is no model',
    suggestion: '{{fix}}',
  },
  invalidEffort: {
    text: 'uses "{{value}}" as the effort of {{subagents}}, but it is not a valid effort',
    fingerprint: 'takes "{{value}}" as the effort of {{subagents}}, and it is no effort',
    suggestion: 'Did you mean {{match}}?',
  },

  // Values of `fix`.
  useMatch: 'Did you mean {{match}}?',
  useRoleFile: 'Only a role file can name a model outside the catalogue.',
  useMatchOrRoleFile: 'Did you mean {{match}}? Only a role file can name a model outside the catalogue.',
  useModelId: 'Name a model id, or remove the line to inherit one.',
  useListedEffort: 'Give the subagent one of: {{efforts}}.',
  useRoleEffort: 'Set the effort in a role file instead.',
});
