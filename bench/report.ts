import os from 'node:os';
import type { Cost } from './measure.ts';

export const formatCount = (count: number): string => count.toLocaleString('en');

export const formatBytes = (bytes: number): string =>
  bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;

export const formatCost = ({ seconds, peakBytes }: Cost): string =>
  `${seconds.toFixed(2)} s, ${formatBytes(peakBytes)}`;

export function describeMachine(): string {
  const processor = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model.trim()}`;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  return `Machine: ${processor}, ${memory}, ${os.type()} ${os.arch()}, Node ${process.versions.node}.`;
}

/** Progress goes to standard error, so that standard output is only the Markdown. */
export const progress = (line: string): void => console.error(line);
