import type { Resolution } from '../../../core/resolution.ts';
import type { Launch } from '../../../engine/host.ts';
import { addDiagnostics } from '../../shared/diagnostics.ts';
import { MAIN_MODEL } from '../../shared/precedence.ts';
import { applyUnmodelledInputs } from '../../shared/unmodelled-inputs.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import type { Config, Context, Input } from '../types.ts';
import { resolveAgent } from './agent.ts';
import { getMainModelCandidates } from './conversation.ts';
import { addEffort } from './effort.ts';
import { selectModel } from './model.ts';

function resolveConversation(context: Context): Resolution {
  const selected = selectModel(context, getMainModelCandidates(context), MAIN_MODEL);
  return addDiagnostics(addEffort(context, selected), context.config.diagnostics);
}

export function resolve(config: Config, input: Input, getBehaviour: BehaviourLookup, launch: Launch): Resolution {
  const context = { config, getBehaviour, launch };
  const resolution = input.kind === 'main' ? resolveConversation(context) : resolveAgent(context, input);
  return applyUnmodelledInputs(resolution, config.unmodelledInputs);
}
