import { conformance } from './conformance.ts';

conformance('duckdb');
