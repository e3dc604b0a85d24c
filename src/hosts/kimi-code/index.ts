import type { Host } from '../../engine/host.ts';
import { data, inventory, type Behaviours } from './behaviours.ts';
import { load } from './load/index.ts';
import { getFixCandidates } from './fixes.ts';
import { resolve } from './resolve/index.ts';
import { findProjects } from './load/layout.ts';
import type { Config, Input } from './types.ts';
import { VARIABLES } from './load/variables.ts';

export const host = {
  id: 'kimi-code',
  title: 'Kimi Code',
  data,
  command: 'kimi',
  variables: VARIABLES,
  inventory,
  installs: { script: /code\.kimi\.com\/kimi-code\/install\.(?:sh|ps1)/ },
  findProjects,
  load,
  resolve,
  getFixCandidates,
} satisfies Host<Config, Input, Behaviours> as Host;
