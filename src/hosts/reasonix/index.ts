import type { Host } from '../../engine/host.ts';
import { data, inventory, type Behaviours } from './behaviours.ts';
import { load, findProjects } from './load/index.ts';
import { getFixCandidates } from './fixes.ts';
import { resolve } from './resolve/index.ts';
import type { Config, Input } from './types.ts';

export const host = {
  id: 'reasonix',
  title: 'Reasonix',
  data,
  command: 'reasonix',
  variables: ['REASONIX_HOME', 'XDG_CONFIG_HOME', 'APPDATA'],
  inventory,
  findProjects,
  load,
  resolve,
  getFixCandidates,
} satisfies Host<Config, Input, Behaviours> as Host;
