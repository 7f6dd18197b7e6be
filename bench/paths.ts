import path from 'node:path';

export const inBench = (...parts: string[]): string => path.join(import.meta.dirname, ...parts);
export const inWorkload = (file: string): string => inBench('workload', file);
export const inWork = (...parts: string[]): string => inBench('.work', ...parts);
