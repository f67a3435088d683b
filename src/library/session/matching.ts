import { hashOf } from '../../base/json.ts';
import type { MatchSettings } from '../../matching/text-rules.ts';
import { collectTexts, mapCall } from '../../redaction/exchange-texts.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import { patternSpans } from '../../redaction/spans.ts';
import type { Call } from '../../types/exchange.ts';
import { SETTINGS } from '../redaction/redact.ts';
import { maskAsVersion1 } from '../redaction/version-1-masks.ts';
import { TIMESTAMP } from '../semantic/fingerprint.ts';
import { toSemanticRequest } from '../semantic/to-semantic.ts';
import type { SemanticRequest } from '../semantic/types.ts';
import { exchangeOf } from '../store/exchange.ts';
import type { Cassette, CassetteOptions, RecordedTurn } from '../types.ts';
import { looseCall, promptOnly } from './loose-call.ts';
import { hashPersonalData, maskedRequest } from './request.ts';

/** A call as it was made, and with the redaction rules applied. */
export interface Asked {
  real: Call;
  ruled: Call;
}

/** One way of matching: what the tape is given for recorded turns and for calls. */
export interface Matching {
  settings: MatchSettings;
  recorded(turn: RecordedTurn): Call;
  actual(asked: Asked): Call;
  /** The request as the cassette would show it. */
  shown(asked: Asked): SemanticRequest;
}

export function chooseMatching(
  cassette: Cassette,
  { fingerprint, match = 'loose', redaction = {} }: CassetteOptions,
  redactor: Redactor,
): Matching {
  const isVersion1 = cassette.schemaVersion === 1;
  const settings: MatchSettings = {
    ...SETTINGS,
    match,
    findTimestamps: (text) => patternSpans(text, TIMESTAMP, 'date'),
  };
  const shown = ({ real, ruled }: Asked): SemanticRequest =>
    isVersion1
      ? maskAsVersion1(toSemanticRequest(real), redaction)
      : maskedRequest(ruled, redactor);
  const callOf = (turn: RecordedTurn): Call => exchangeOf(turn).turn.call;

  if (fingerprint) {
    return {
      settings,
      shown,
      recorded: (turn) =>
        byFingerprint(exchangeOf(turn).fingerprint ?? fingerprint(turn.request), callOf(turn)),
      actual: (asked) => byFingerprint(fingerprint(shown(asked)), asked.ruled),
    };
  }
  if (isVersion1) {
    return {
      settings,
      shown,
      recorded: (turn) => looseCall(turn.request),
      actual: (asked) => looseCall(shown(asked)),
    };
  }
  if (match === 'loose') {
    return {
      settings,
      shown,
      recorded: (turn) => looseCall(toSemanticRequest(callOf(turn))),
      actual: ({ ruled }) => looseCall(toSemanticRequest(ruled)),
    };
  }
  const hashed = cassette.turns.every((turn) => exchangeOf(turn).personalData !== undefined);
  const withHash = (call: Call, personalData: string | undefined): Call =>
    hashed ? Object.assign({ personalData }, call) : call;
  return {
    settings,
    shown,
    recorded: (turn) => withHash(callOf(turn), exchangeOf(turn).personalData),
    actual: ({ ruled }) => withHash(ruled, hashPersonalData(ruled)),
  };
}

/** Only the fingerprint counts. The texts go along as a prompt, from which values are restored. */
function byFingerprint(fingerprint: string, call: Call): Call {
  const texts = collectTexts((map) => mapCall(call, map));
  return { ...promptOnly(texts.join('\n')), params: { fingerprint: hashOf(fingerprint) } };
}
