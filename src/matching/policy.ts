import type { Span } from '../redaction/spans.ts';
import type { CassetteSettings } from '../types/contract.ts';
import type { Call } from '../types/exchange.ts';
import type { JsonObject } from '../types/json.ts';
import { protocolOf } from '../wire/protocols.ts';
import { findTimestamps } from './find-changing-values.ts';
import type { Path } from './structural-diff.ts';

/** Which differences between two requests are let pass. */
export interface Leniency extends Pick<CassetteSettings, 'ignore'> {
  /** Whether a field of the identity may differ altogether. */
  excuses(path: Path): boolean;
  anySpacing?: boolean;
  /** Present where timestamps may differ. */
  findTimestamps?: (text: string) => Span<'date'>[];
}

/** One way of matching. `Side` is a recorded or a new call, with whatever else the policy reads. */
export interface MatchPolicy<Side = { call: Call }> extends Leniency {
  /** What is compared. */
  identity(side: Side): JsonObject;
  /** The number of messages in the identity, where that is known without making it. */
  size?: (call: Call) => number;
}

export const STRICT: MatchPolicy = {
  identity: ({ call }) => protocolOf(call).identity(call),
  size: (call) => protocolOf(call).size(call),
  excuses: () => false,
  ignore: [],
};

/** `loose` in a spec: parameters count, and tool descriptions do not. The library's is the reverse. */
export const CONTRACT_LOOSE: MatchPolicy = {
  ...STRICT,
  excuses: ([section, , field]) =>
    section === 'tools'
      ? field === 'description'
      : ['provider', 'model', 'system', 'toolOrder'].includes(String(section)),
  anySpacing: true,
  findTimestamps,
};
