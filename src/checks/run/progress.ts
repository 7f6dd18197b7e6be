import type { Session } from '../../sources/duckdb/session.ts';

export interface Progress {
  /** The suite or dataset being worked on. */
  name: string;
  step: string;
  /** How far the step's current query is, from 0 to 1, where the engine can tell. */
  fraction?: number;
}

export type OnProgress = (progress: Progress) => void;

const INTERVAL_MS = 200;

/** Reports progress several times a second while `work` runs. Short work reports none. */
export async function withProgress<T>(
  session: Session,
  name: string,
  onProgress: OnProgress | undefined,
  work: (onStep: (step: string) => void) => Promise<T>,
): Promise<T> {
  let step = 'opening';
  const timer = onProgress && setInterval(() => onProgress({ name, step, fraction: session.progress() }), INTERVAL_MS);
  try {
    return await work((next) => {
      step = next;
    });
  } finally {
    clearInterval(timer);
  }
}
