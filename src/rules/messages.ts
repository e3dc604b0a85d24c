import { defineMessages } from '../core/message.ts';

/** The wording of findings. No fingerprint or baseline entry depends on it. */
export const createMessage = defineMessages('rules', {
  // Transitions, for all rules that report one
  transition: '{{release}} moves {{affected}} {{target}}',
  possibleTransition: '{{release}} may move {{affected}} {{target}}',
  uncertainRelease: 'Somewhere between {{from}} and {{to}}, {{host}}',
  effortOf: 'the effort of {{affected}}',
  withChange: 'from {{change}}',
  offModel: 'off {{model}}',
  toOtherModels: 'to other models',
  toOtherLevels: 'to other levels',
  changeSummary: '{{count}} from {{change}}: {{names}}',
  changeSummaryInSetups: '{{count}} from {{change}}, in {{setups}}: {{names}}',
  omittedChanges: 'and {{changes}}',
  alsoMoves: 'It also moves {{affected}}',
  alsoMovesFrom: 'It also moves {{affected}} from {{change}}',
  withNames: '{{summary}}: {{names}}',

  // Labels of related locations
  winsUpTo: 'wins up to {{release}}',
  winsFrom: 'wins from {{release}}',
  appliesFrom: 'applies from {{release}}',
  changesEffect: 'changes its effect at {{release}}',
  wins: 'wins',
  decides: 'decides',
  ignored: 'ignored',
  cannotRun: 'cannot run',
  notLoaded: 'not loaded',
  notAudited: 'not audited',
  hasName: 'has the name',
  hasSameName: 'has it too',
  stale: 'stale',

  // model-flip and effort-flip
  reversedFlip: '{{flip}}, until {{release}}',
  avoidReleases: 'Avoid {{releases}}, or pin {{release}} or later.',
  requireRelease: 'Require {{release}} or later for this setup, or accept the finding.',
  oldModels: 'the old models',
  newModels: 'the new models',
  keepOld: 'Keep {{model}}',
  keepNew: 'Accept {{model}}',
  moveToRelease: 'Accept {{model}}: require {{release}} or later',
  stayOnRelease: 'Keep {{model}}: stay on {{release}} or earlier',
  withPartialFix: '{{alternative}} (fix can do it for only {{fixedCount}} of the {{totalCount}} subagents)',
  modelKeyUnmatched: 'The effort is set under the key {{key}}, and from {{release}} the model is {{model}}.',
  addModelKey: 'Add the same entry for {{model}}.',
  skippedEffort: 'On {{releases}}: {{reason}}.',
  explainEffort: 'See what decides it on each side',

  // Suggestions under --base
  acceptWithBase: 'Accept the change',

  // model-change
  editMoves: 'The change moves {{moves}}',
  bumpMoves: 'Going from {{host}} {{from}} to {{to}} moves {{moves}}',
  modelMove: '{{affected}} from {{change}}',
  effortMove: 'the effort of {{affected}} from {{change}}',
  withinFamily: '{{affected}} to other models of the same family',
  variousMoves: '{{affected}} to other models or efforts',
  variousMovesUpTo: '{{affected}} to other models or efforts, at up to {{ratio}}x the list price',
  onRelease: 'Compared on {{host}} {{release}}.',
  hiddenByAssumption: "The audit's assumptions override this setting, so it applies wherever they do not hold.",
  abovePriceRatio: 'The limit is {{limit}}x the list price.',
  changed: 'changed',
  removed: 'removed',
  bumpedTo: 'installs {{release}}',

  // policy-change
  weakensConfig: 'The change weakens "{{key}}" in {{path}}',
  editsConfig: 'The change edits "{{key}}" in {{path}}',
  addsAcceptance: 'The change adds an acceptance to {{path}}: {{reason}}',
  addsIgnoredAcceptance: 'The change adds an acceptance to {{path}}, which allowAcceptances forbids: {{reason}}',
  removesAcceptances: 'The change removes {{entries}} from {{path}}',
  hidesFinding: 'It hides the {{severity}} {{rule}}: {{message}}',
  hidesNothing: 'It hides no current finding.',

  // The other rules
  priceOnRelease: 'On {{release}}, {{name}} would move from {{from}} to {{to}} ({{ratio}})',
  expensiveId:
    '{{model}}, used by {{affected}}, has {{ratio}} of {{aliasModel}}, which "{{alias}}" selects on {{release}}',
  aboveEffortCeiling: '{{host}} runs {{affected}} above the effort ceiling of {{ceiling}}',
  unrankedEffort:
    'The effort ceiling cannot be checked for {{affected}} on {{host}}: the effort is unknown or has no rank',
  useLowerEffort: 'Set a lower effort, or add an exception with its reason to "ceiling" in the config file.',
  aliasMoves: '{{host}} points aliases to newer models at {{releases}}, which moves {{affected}}',
  useFullId: 'To keep a subagent on one model, use the full model id.',
  defaultChanges: '{{host}} changes a default model at {{releases}}, which moves {{affected}}',
  aboveCeiling: '{{host}} runs {{affected}} above the ceiling of {{ceiling}}',
  ceilingSummary: '{{count}} up to {{family}} on {{releases}}: {{names}}',
  unrankedModels: 'The ceiling cannot be checked for {{affected}} on {{host}}: no family is known for {{models}}',
  useCheaperModel: 'Set a cheaper model, or add an exception with its reason to "ceiling" in the config file.',
  fallbackModel: 'What runs instead for {{affected}}: {{model}}.',
  noFallback: 'Nothing runs instead: the caller cannot start {{affected}}.',
  skippedPath: '{{path}} was not audited: {{reason}}',
  skippedPaths: 'Each of {{count}} paths was not audited: {{reason}}',
  skippedPathEffect: 'The results are those of a repo without it.',
  staleEntries: 'The baseline has {{entries}}, matching no finding',
  pruneBaseline: 'Remove the stale entries',
  diagnostic: '{{host}}{{interval}} {{problem}}',
});
