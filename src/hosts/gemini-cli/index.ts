import type { Host } from '../../engine/host.ts';
import { data, inventory, type Behaviours } from './behaviours.ts';
import { VARIABLES } from './load/environment.ts';
import { installs } from './installs.ts';
import { load, findProjects } from './load/index.ts';
import { getFixCandidates } from './fixes.ts';
import { resolve } from './resolve/index.ts';
import type { Config, Input } from './types.ts';

export const host = {
  id: 'gemini-cli',
  title: 'Gemini CLI',
  data,
  command: 'gemini',
  variables: VARIABLES,
  inventory,
  installs,
  findProjects,
  load,
  resolve,
  getFixCandidates,
} satisfies Host<Config, Input, Behaviours> as Host;
