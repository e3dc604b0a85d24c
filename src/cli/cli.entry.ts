#!/usr/bin/env node
/** Stays small and imports nothing else statically, because the compile cache covers only the modules loaded after it. */
import { enableCompileCache } from 'node:module';

const REQUIRED_NODE_MAJOR = 26;

if (Number.parseInt(process.versions.node) < REQUIRED_NODE_MAJOR) {
  console.error(`subagent-audit: Node ${REQUIRED_NODE_MAJOR} or later is required, and this is ${process.version}`);
  process.exitCode = 2;
} else {
  enableCompileCache();
  void import('./process.ts').then(({ runProcess }) => runProcess());
}
