import type { Host } from '../../engine/host.ts';
import { data, inventory, type Behaviours } from './behaviours.ts';
import { getFixCandidates } from './fixes.ts';
import { findProjects, load, MODEL_VARIABLE } from './load/index.ts';
import { resolve } from './resolve/index.ts';
import type { Config, Input } from './types.ts';

export const host = {
  id: 'copilot-cli',
  title: 'Copilot CLI',
  data,
  command: 'copilot',
  variables: [MODEL_VARIABLE],
  inventory,
  installs: { tools: ['copilot', 'copilot-cli'], script: /gh\.io\/copilot-install\b(?:.*\bVERSION=v?([\d.]+))?/ },
  findProjects,
  load,
  resolve,
  getFixCandidates,
} satisfies Host<Config, Input, Behaviours> as Host;
