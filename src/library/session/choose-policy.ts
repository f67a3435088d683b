import { hashOf } from '../../base/json.ts';
import { type Leniency, type MatchPolicy, STRICT } from '../../matching/policy.ts';
import { collectTexts, mapCall } from '../../redaction/exchange-texts.ts';
import { patternSpans } from '../../redaction/spans.ts';
import type { Call } from '../../types/exchange.ts';
import { TIMESTAMP } from '../semantic/fingerprint.ts';
import { toSemanticRequest } from '../semantic/to-semantic.ts';
import type { SemanticRequest } from '../semantic/types.ts';
import { exchangeOf } from '../store/exchange.ts';
import type { Cassette, CassetteOptions, RecordedTurn } from '../types.ts';
import { looseIdentity } from './loose-identity.ts';
import { hashPersonalData } from './request.ts';

/** A recorded call, or a new one: `call` with the redaction rules applied, and `real` without. */
type LibraryCall = { call: Call } & ({ stored: RecordedTurn } | { real: Call });

/** The library's `loose`: tool descriptions count, and parameters do not. A spec's is the reverse. */
const LIBRARY_LOOSE: Leniency = {
  excuses: ([section]) => section === 'model' || section === 'system' || section === 'toolOrder',
  ignore: [],
  anySpacing: true,
  findTimestamps: (text) => patternSpans(text, TIMESTAMP, 'date'),
};

/** `shown` gives a new call as the cassette would show it. */
export function choosePolicy(
  { schemaVersion, turns }: Cassette,
  { fingerprint, match }: CassetteOptions,
  shown: (call: Call, real: Call) => SemanticRequest,
): MatchPolicy<LibraryCall> {
  const requestOf = (side: LibraryCall): SemanticRequest =>
    'stored' in side ? side.stored.request : shown(side.call, side.real);
  const notesOf = (side: LibraryCall) => ('stored' in side ? exchangeOf(side.stored) : undefined);

  if (fingerprint) {
    return {
      ...LIBRARY_LOOSE,
      identity: (side) => ({
        fingerprint: hashOf(notesOf(side)?.fingerprint ?? fingerprint(requestOf(side))),
        // Excused, but this run's values are learned from it.
        system: collectTexts((map) => mapCall(side.call, map)).join('\n'),
      }),
    };
  }
  if (schemaVersion === 1) {
    const leniency = match === 'strict' ? { ...STRICT, size: undefined } : LIBRARY_LOOSE;
    return { ...leniency, identity: (side) => looseIdentity(requestOf(side)) };
  }
  if (match !== 'strict') {
    return {
      ...LIBRARY_LOOSE,
      identity: ({ call }) =>
        looseIdentity(toSemanticRequest(call), call.kind === 'model' ? call.address : ''),
    };
  }
  if (turns.some((stored) => exchangeOf(stored).personalData === undefined)) return STRICT;
  return {
    ...STRICT,
    identity: (side) => ({
      personalData: notesOf(side)?.personalData ?? hashPersonalData(side.call),
      ...STRICT.identity(side),
    }),
  };
}
