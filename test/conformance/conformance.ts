import { describe } from 'vitest';
import { everyKind } from './kinds.ts';
import { narrowedRuns } from './narrowed-runs.ts';
import { type EngineName, Stage } from './stage.ts';
import { traps } from './traps.ts';

/** What every engine must answer alike. Nothing in it is skipped: where an engine refuses, the refusal is the test. */
export function conformance(engine: EngineName): void {
  const stage = new Stage(engine);
  describe('every kind', () => everyKind(stage));
  describe('traps', () => traps(stage));
  describe('narrowed runs', () => narrowedRuns(stage));
}
