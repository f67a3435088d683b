import { defaultFingerprint } from '../semantic/fingerprint.ts';
import type { CassetteMode, CassetteOptions } from '../types.ts';

const MODES: readonly unknown[] = ['record', 'replay', 'auto'];

export function asMode(mode: unknown, label: string): CassetteMode {
  if (MODES.includes(mode)) return mode as CassetteMode;
  throw wrongOption(label, mode, '"record", "replay" or "auto"');
}

/** Callers may be plain JavaScript, where a slip would otherwise pass for a default. */
export function checkOptions(options: CassetteOptions): CassetteOptions {
  const { name, mode = 'auto', match = 'loose', replayTurns = 0 } = options;
  const fingerprint = options.fingerprint === defaultFingerprint ? undefined : options.fingerprint;
  if (typeof name !== 'string' || name === '')
    throw wrongOption('name', name, "the cassette's name");
  asMode(mode, 'mode');
  if (match !== 'loose' && match !== 'strict')
    throw wrongOption('match', match, '"loose" or "strict"');
  if (match === 'strict' && fingerprint) {
    throw new Error(
      'A custom fingerprint alone decides what matches: leave out it or match: "strict".',
    );
  }
  if (!Number.isInteger(replayTurns) || replayTurns < 0) {
    throw wrongOption('replayTurns', replayTurns, 'an integer, 0 or more');
  }
  return { ...options, fingerprint };
}

function wrongOption(label: string, value: unknown, expected: string): Error {
  const shown = typeof value === 'string' ? JSON.stringify(value) : String(value);
  return new Error(`${label} is ${shown}; expected ${expected}.`);
}
