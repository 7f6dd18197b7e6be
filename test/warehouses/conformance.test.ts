import { describe } from 'vitest';
import { conformance } from '../conformance/conformance.ts';
import { SERVERS } from './services.ts';

describe.each(Object.keys(SERVERS))('%s', conformance);
