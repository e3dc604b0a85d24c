import type { Setting } from '../../../core/setting.ts';
import { getFlagValue, hasFlag } from '../../shared/flags.ts';
import type { Config } from '../types.ts';
import { isAgentsFile } from './agents-flag.ts';

export const DISABLE_SKILLS_FLAG = '--disable-slash-commands';

/** Reads the host's command line. */
export function readSessionFlags(args: readonly Setting[] | undefined): Config['flags'] {
  const bypassMode = hasFlag(args, '--dangerously-skip-permissions') ? 'bypassPermissions' : [];
  const agents = getFlagValue(args, '--agents');
  return {
    model: getFlagValue(args, '--model'),
    effort: getFlagValue(args, '--effort'),
    permissionModes: args && [bypassMode, getFlagValue(args, '--permission-mode')?.value ?? []].flat(),
    agent: getFlagValue(args, '--agent'),
    isBare: hasFlag(args, '--bare'),
    agentsFile: isAgentsFile(agents) ? agents : undefined,
  };
}
