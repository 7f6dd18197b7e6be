import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/warehouses/**/*.test.ts'],
    globalSetup: 'test/warehouses/require-services.ts',
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
