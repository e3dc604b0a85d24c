import { defineMessages } from '../../core/message.ts';

const SECTION_SUGGESTION = 'Set [secondary_model] in ~/.kimi-code/config.toml instead; it applies to every subagent.';

export const createMessage = defineMessages('kimi-code', {
  // Agent files
  skippedFile: 'skips a file for {{subagents}}',
  agentFilesUnsupported: { text: 'it reads no agent files', suggestion: 'Use a newer release.' },
  nestedAgentFile: {
    text: 'only the agent directories at the git root are read',
    fingerprint: "only the git root's agents folders are read",
    suggestion: 'Move it to .kimi-code/agents at the root.',
  },
  missingFrontMatter: {
    text: 'skips a file without front matter in an agent directory',
    fingerprint: 'skips a file without front matter in an agents folder',
    suggestion: 'If it is an agent, start it with front matter that has a description.',
  },
  invalidYaml: { text: 'its front matter has {{cause}}', suggestion: 'Fix the YAML. Quote any value with a colon.' },
  invalidName: { text: 'its name is not in kebab case', suggestion: 'Use a name such as code-reviewer.' },
  missingDescription: { text: 'it has no description', suggestion: 'Add a line of text as description.' },
  invalidOverride: { text: 'override is not a boolean', suggestion: 'Write true or false.' },
  invalidList: { text: '{{key}} is not a list of names', suggestion: 'Write it as [One, Two].' },
  missingPrompt: { text: 'it has no prompt', suggestion: 'Add a prompt below the front matter.' },
  invalidPreference: { text: 'model_preference is neither primary nor secondary', suggestion: 'Correct or remove it.' },
  builtInConflict: { text: 'a built-in has that name', suggestion: 'Add override: true, or rename the agent.' },

  // TOML files
  invalidToml: { text: 'config.toml has {{cause}}', suggestion: 'Fix the TOML.' },
  byteOrderMark: { text: 'config.toml has a byte order mark', suggestion: 'Save it as UTF-8 without one.' },
  discardedSection: {
    text: 'discards all of [secondary_model], so that subagents get the main model: a value has the wrong type',
    suggestion: 'Use the type that this release expects. Every release accepts alias = "description" as a pool entry.',
  },
  projectModelSetting: {
    text: "ignores model settings in a project: only the user's config.toml has them",
    suggestion: 'Move them to ~/.kimi-code/config.toml.',
  },
  misplacedBinding: {
    text: 'ignores [subagent.<type>] in config.toml: no release has a model for each type of subagent',
    suggestion: SECTION_SUGGESTION,
  },
  unusedBinding: { text: 'ignores [subagent.{{name}}]: no subagent has that name', suggestion: SECTION_SUGGESTION },

  // Reasons to ignore a source
  ignoredSource: 'ignores {{source}} for {{subagents}}: {{reason}}',
  unsupportedAgentKey: { text: 'an agent file cannot name a model or an effort', suggestion: SECTION_SUGGESTION },
  unreleasedBindings: { text: 'pull request 1928 is in no release', suggestion: SECTION_SUGGESTION },
  sectionUnsupported: { text: 'this release has no secondary model', suggestion: 'Use a release that has one.' },
  experimentDisabled: {
    text: 'the {{name}} experiment is off',
    suggestion: "Set {{name}} = true under [experimental] in the user's config.",
  },
  unsupportedModelSource: {
    text: 'this release does not read it',
    suggestion: "Remove it. This release reads {{key}} under [secondary_model] in the user's config.",
  },
  unsupportedEffortSource: { text: 'this release does not read it', suggestion: 'Set default_effort in [models].' },

  // Causes of a failed spawn
  missingMainModel: 'no default_model is configured',
  undefinedAlias: {
    text: '{{alias}} is not an alias in [models]',
    fingerprint: '{{alias}} is no alias in [models]',
    suggestion: '{{advice}}',
  },
  useAlias: 'Write its alias, {{alias}}.',
  defineAlias: 'Add it to [models], or use an existing alias.',
  missingModelId: { text: '{{alias}} has no model id', suggestion: 'Add model = "ID". Quote an alias with a dot.' },
  missingContextSize: { text: '{{alias}} has no max_context_size', suggestion: 'Add it to that model.' },
  undefinedProvider: { text: 'the provider of {{alias}} is not in [providers]', suggestion: 'Add it, with its type.' },
  missingOffEffort: {
    text: 'thinking is off, and {{alias}} has no off_effort',
    suggestion: 'Give the model an off_effort, such as "none", or enable thinking.',
  },
  unsupportedEffort: { text: '{{alias}} does not have the effort {{level}}', suggestion: 'Use its support_efforts.' },
  argumentForbidden: { text: 'the caller may not pass a model', suggestion: 'Spawn it without one.' },
  invalidArgument: {
    text: '{{value}} is not an allowed model',
    fingerprint: '{{value}} is not a model on offer',
    suggestion: 'Pass one of: {{allowed}}.',
  },
  reservedAlias: { text: 'the name {{alias}} is reserved in a pool', suggestion: 'Give that model another alias.' },
  forceWithPool: { text: 'force cannot go with a pool of models', suggestion: 'Remove one of the two.' },
  forceWithoutDefault: { text: 'force has no default_model', suggestion: 'Add default_model, or remove force.' },
  missingPoolDefault: { text: 'the pool has no default_model', suggestion: 'Add default_model.' },
  defaultOutsidePool: { text: 'default_model {{alias}} is not in the pool', suggestion: 'Add it to the pool.' },
  emptyProviderPool: { text: 'no model has one of those providers', suggestion: 'Name a provider in use.' },
});
