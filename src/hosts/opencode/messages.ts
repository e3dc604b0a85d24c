import { defineMessages } from '../../core/message.ts';

export const createMessage = defineMessages('opencode', {
  invalidJson: { text: '{{source}} has {{error}}', suggestion: 'Fix the JSON.' },
  invalidFrontMatter: { text: 'the front matter has {{error}}', suggestion: 'Fix the YAML.' },
  invalidFrontMatterAtStartup: {
    text: 'front matter has {{error}}',
    suggestion: 'Fix the YAML. A value that contains a colon needs quotes.',
  },
  unsupportedLanguage: 'an unsupported language tag',
  javaScriptFrontMatter: 'its front matter is JavaScript, which OpenCode executes and an audit does not',
  tooMuchWhitespace: 'its front matter has more than {{limit}} consecutive whitespace characters',
  frontMatterDropped: 'drops the front matter of {{subagents}}, model included',
  pluralDirectory: {
    text: 'it rejects the directory {{kind}}s as a misspelling',
    suggestion: 'Rename the directory to {{kind}}, which every release reads.',
    fingerprint: 'it takes the folder {{kind}}s for a misspelling',
  },
  pluralKey: {
    text: 'it does not know the key {{kind}}s',
    suggestion: 'Rename {{kind}}s to {{kind}}, and write any #variant as a variant key.',
  },
  inventedKey: 'it {{cause}}',
  invalidAgentKey: {
    text: "an agent's {{key}} is not {{expected}}",
    suggestion: 'Make {{key}} {{expected}}, or remove it.',
  },
  expectedString: 'a string',
  expectedMode: 'subagent, primary or all',
  expectedBoolean: 'true or false',
  expectedNumber: 'a number',
  expectedBooleanTable: 'a table of true and false',
  expectedColour: 'a quoted #RRGGBB or a theme colour',

  pluralKeyIgnored: {
    text: 'ignores the model of {{subagents}}: it does not read the keys agents and commands',
    suggestion: 'Use the keys agent and command, and write any #variant as a variant key.',
  },
  misspeltKey: { text: 'does not read a misspelt key of {{subagents}}', suggestion: 'Did you mean model?' },
  commandModelOverridden: {
    text: "ignores the model of {{subagents}}: its agent's model wins",
    suggestion: 'Remove it, or run the command on an agent that sets no model.',
  },
  variantIgnored: 'ignores the variant of {{subagents}}: {{cause}}',
  variantNeedsModel: {
    text: 'it applies only if the same agent sets a model',
    suggestion: 'Give the agent a model too.',
    fingerprint: 'it counts only with a model on the same agent',
  },
  unknownVariant: { text: 'the model has no such variant', suggestion: 'Name a variant that the model has.' },

  missingProvider: {
    text: '{{model}} is not of the form provider/model',
    suggestion: 'Write the provider and the full id, as `opencode models` lists them.',
  },
  retiredModel: {
    text: 'sends "{{id}}" as the model of {{subagents}}, and the Anthropic API retired it on {{date}}',
    suggestion: "Write a current model's id.",
  },
  inheritUnsupported: {
    text: 'inherit is not of the form provider/model',
    suggestion: 'Remove the key: an agent with no model inherits the main model.',
  },
  providerDisabled: {
    text: 'disabled_providers lists {{provider}}',
    suggestion: 'Use another provider, or remove it from the list.',
  },
  providerNotEnabled: {
    text: 'enabled_providers lacks {{provider}}',
    suggestion: 'Use another provider, or add it to the list.',
  },
  modelFiltered: {
    text: 'the whitelist or blacklist of {{provider}} hides {{name}}',
    suggestion: 'Use another model, or edit the list.',
  },
  undeclaredModel: {
    text: 'the provider {{provider}} declares no model {{name}}',
    suggestion: 'Add it to provider.{{provider}}.models.',
  },
  misspeltModel: {
    text: 'the provider {{provider}} declares no model {{name}}',
    suggestion: 'Did you mean {{provider}}/{{suggestedName}}?',
  },
});
