import { defineMessages } from '../../../core/message.ts';
import { EFFORT_LEVEL, FORCE, SUBAGENT_EFFORT } from '../load/variables.ts';

export const createMessage = defineMessages('claude-code', {
  // What the host does with a definition that has a load error.
  notLoaded: 'does not load {{subagents}}',
  replacedByDefinition: 'does not load {{subagents}}, and runs another agent of that name',
  replacedByBuiltIn: 'does not load {{subagents}}, and runs the built-in one',
  frontMatterIgnored: 'ignores the front matter of {{subagents}}',
  frontMatterWithModelIgnored: 'ignores the front matter of {{subagents}}, model included',
  skillNotForked: 'runs {{subagents}} in the conversation, not as a subagent',

  // Why the host does not start.
  agentsFileRejected: {
    text: '--agents takes only JSON text',
    suggestion: 'Pass the JSON itself, or move to a release that reads a file.',
  },
  mainAgentRejected: {
    text: '--agent names an agent that does not load',
    suggestion: 'Correct the name or the definition.',
  },
  defaultModelDenied: {
    text: 'deniedModels blocks the default model and every replacement',
    suggestion: 'Set a main model that the list allows.',
  },

  blockedModel: {
    text: 'does not run {{subagents}} on {{value}}: {{list}} blocks it',
    suggestion: 'Name a model that {{list}} allows, or change that list.',
  },
  overriddenModel: {
    text: 'ignores the model of {{subagents}}: {{variable}} overrides it',
    suggestion: 'Remove the variable to let each definition decide, or remove the model that has no effect.',
  },
  unsupportedForce: {
    text: `does not have ${FORCE} yet`,
    suggestion: 'Move to a release that has it, or remove it.',
  },
  unsupportedSubagentEffort: {
    text: `does not have ${SUBAGENT_EFFORT} yet`,
    suggestion: 'Move to a release that has it, or set effort in each definition.',
  },
  invalidModel: {
    text: 'sends "{{id}}" as the model of {{subagents}}, and no model has that id',
    suggestion: '{{correction}}',
  },
  // The `correction` of `invalidModel`.
  didYouMean: 'Did you mean {{value}}?',
  useFullId: "Write the model's full id, or move to a later release.",
  useFamily: "Write {{family}}, or a model's full id.",
  useAlias: "Write an alias such as sonnet, or a model's full id.",
  useInherit: 'Write inherit to follow the main model, or remove the setting.',
  removeComment: 'Remove the comment: it counts as part of the value where another line needs quotes.',

  invalidEffortLevel: {
    text: 'ignores an effortLevel of {{value}}',
    suggestion: `Write low, medium, high or xhigh. For max, set ${EFFORT_LEVEL}.`,
  },
  ignoredEffort: 'ignores the effort of {{subagents}}: {{cause}}',
  // The `cause` of `ignoredEffort`.
  effortUnsupported: { text: 'the model takes no effort', suggestion: 'Remove it, or name a model that takes one.' },
  effortInvalid: { text: 'it is no effort level', suggestion: 'Write low, medium, high, xhigh or max.' },
  effortLocked: {
    text: 'this model keeps its default effort until the user picks one with /effort',
    suggestion: `Move to a later release, or set ${EFFORT_LEVEL}.`,
  },
  effortOverridden: {
    text: `${EFFORT_LEVEL} overrides it`,
    suggestion: 'Set effortLevel in settings instead of the variable: that is only a default.',
  },
});
