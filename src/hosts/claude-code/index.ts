import type { Host } from '../../engine/host.ts';
import { data, DERIVED_PROVIDERS, LOGINS, PROVIDERS, type Behaviours } from './behaviours.ts';
import { installs } from './installs.ts';
import { load } from './load/index.ts';
import { getFixCandidates } from './fixes.ts';
import { resolveWithChecks } from './checks/index.ts';
import { findProjects } from './load/sources.ts';
import type { Config, Input } from './types.ts';
import { inventory } from './load/unmodelled.ts';
import { VARIABLES } from './load/variables.ts';

export const host = {
  id: 'claude-code',
  title: 'Claude Code',
  data,
  command: 'claude',
  variables: VARIABLES,
  inventory,
  installs,
  providers: [...PROVIDERS, ...Object.keys(DERIVED_PROVIDERS)],
  logins: LOGINS,
  findProjects,
  load,
  resolve: resolveWithChecks,
  getFixCandidates,
} satisfies Host<Config, Input, Behaviours> as Host;
