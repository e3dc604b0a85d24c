import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/live/**', 'test/tools/**'],
    setupFiles: ['test/support/seed.ts'],
    // Measurements in the user's cache would change results.
    env: { XDG_CACHE_HOME: '/nonexistent' },
    isolate: false,
    // The default leaves one core idle, which is half of a small CI runner.
    maxWorkers: '100%',
    testTimeout: 60_000,
  },
});
