import { defineConfig } from 'vitest/config';

/** These tests drive the bundle in `dist/` with real programs, which `.ci/tools` installs. */
export default defineConfig({
  test: { include: ['test/tools/*.test.ts'], maxWorkers: '100%', testTimeout: 180_000 },
});
