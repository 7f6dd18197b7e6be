import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/warehouses/**/*.test.ts'],
    globalSetup: 'test/warehouses/require-services.ts',
    // Many of these tests only wait for a server.
    maxWorkers: 2,
    testTimeout: 240_000,
    hookTimeout: 180_000,
  },
});
