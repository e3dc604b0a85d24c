import type { Host } from '../../engine/host.ts';
import { data, inventory, type Behaviours } from './behaviours.ts';
import { installs } from './installs.ts';
import { load, findProjects } from './load/index.ts';
import { getFixCandidates } from './fixes.ts';
import { resolve } from './resolve/index.ts';
import { PATH_VARIABLES } from './load/sources.ts';
import type { Config, Input } from './types.ts';

export const host = {
  id: 'opencode',
  title: 'OpenCode',
  data,
  command: 'opencode',
  // OPENCODE_CONFIG_CONTENT is read too. It is omitted because it may contain API keys, which must not be printed.
  variables: [...PATH_VARIABLES, 'OPENCODE_DISABLE_PROJECT_CONFIG', 'OPENCODE_PURE'],
  inventory,
  installs,
  findProjects,
  load,
  resolve,
  getFixCandidates,
} satisfies Host<Config, Input, Behaviours> as Host;
