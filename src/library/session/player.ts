import { openMatcher } from '../../matching/matcher.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Answer, Call, Miss } from '../../types/exchange.ts';
import { inFormOf } from '../../wire/protocols.ts';
import { CassetteDivergenceError, structuredDiff } from '../divergence.ts';
import { applyRules } from '../redaction/apply-rules.ts';
import { maskAsVersion1 } from '../redaction/version-1-masks.ts';
import { defaultFingerprint } from '../semantic/fingerprint.ts';
import { toSemanticRequest } from '../semantic/to-semantic.ts';
import type { SemanticRequest } from '../semantic/types.ts';
import { type NotedExchange, exchangeOf } from '../store/exchange.ts';
import type { Cassette, CassetteOptions, DiffEntry, RecordedTurn } from '../types.ts';
import { choosePolicy } from './choose-policy.ts';
import { maskedRequest } from './request.ts';

export interface Replayed {
  recorded: RecordedTurn;
  exchange: NotedExchange;
  /** With this run's values restored. */
  answer: Answer;
}

export interface Player {
  /** Uses up the matching exchange, or throws CassetteDivergenceError. */
  take(call: Call): Replayed;
  unused: ReadonlySet<RecordedTurn>;
}

export function openPlayer(
  cassette: Cassette,
  options: CassetteOptions,
  redactor: Redactor,
): Player {
  const { turns } = cassette;
  const { redaction = {} } = options;
  const shown = (call: Call, real: Call): SemanticRequest =>
    cassette.schemaVersion === 1
      ? maskAsVersion1(toSemanticRequest(withNoAddress(real)), redaction)
      : maskedRequest(call, redactor);
  const unused = new Set(turns);
  const matcher = openMatcher(
    turns.map((stored) => ({ ...exchangeOf(stored).turn, stored })),
    choosePolicy(cassette, options, shown),
    redactor.createScanner(),
  );

  const hasNoAddresses = turns.every((each) => exchangeOf(each).turn.call.address === undefined);
  const unreadCall = turns
    .map((each) => exchangeOf(each).turn.call)
    .find(({ kind }) => kind === 'provider');
  /** Recordings that have no address took `page_token` for a secret, and their fingerprints mask it. */
  const masksCursors = options.fingerprint && hasNoAddresses;

  /** Reports against the next unused exchange, unless another is nearer, as among parallel calls. */
  function diverge(actual: SemanticRequest, miss: Miss | null): CassetteDivergenceError {
    const [next] = unused;
    const nearest = miss ? turns[miss.turn] : undefined;
    const diffOf = (stored?: RecordedTurn): DiffEntry[] => structuredDiff(stored?.request, actual);
    const strict = options.match === 'strict';
    const expected = strict || diffOf(nearest).length < diffOf(next).length ? nearest : next;
    const diff = diffOf(expected);
    return new CassetteDivergenceError({
      cassette: cassette.name,
      turn: expected?.index ?? turns.length,
      expectedFingerprint: expected?.fingerprint ?? '<end-of-cassette>',
      actualFingerprint: (options.fingerprint ?? defaultFingerprint)(actual),
      ...(expected && { expected: expected.request }),
      actual,
      diff: [...diff, ...unseenChanges(miss, diff)],
    });
  }

  return {
    unused,
    take(real) {
      const query = masksCursors && real.kind === 'provider' ? real.path.split('?')[1] : '';
      for (const [name, value] of new URLSearchParams(query)) {
        if (/[-_]token$/i.test(name)) redactor.addSecret(value);
      }
      const attempt = (form: Call) => {
        const ruled = applyRules(form, redaction);
        return { ...ruled, found: matcher.take({ call: ruled.call, real }) };
      };
      let tried = attempt(hasNoAddresses ? withNoAddress(real) : real);
      // The user's rules must meet a call in the form in which it was recorded.
      const unread = tried.found.kind === 'miss' && unreadCall && inFormOf(unreadCall, real);
      if (unread && unread.kind !== tried.call.kind) tried = attempt(unread);
      const { call, restore, found } = tried;
      if (found.kind === 'miss') throw diverge(shown(call, real), found.miss);
      const { stored } = found.recorded;
      unused.delete(stored);
      return { recorded: stored, exchange: exchangeOf(stored), answer: restore(found.answer) };
    },
  };
}

const withNoAddress = (call: Call): Call => inFormOf({ kind: 'model' }, call);

/** What the matcher found and semantic requests do not show, such as a parameter. */
function unseenChanges(miss: Miss | null, shown: readonly DiffEntry[]): DiffEntry[] {
  return (miss?.changes ?? [])
    .filter(({ path }) => shown.length === 0 || /^(?:params\.|api$|address$)/.test(path))
    .flatMap(({ path, expected, actual }) =>
      structuredDiff(expected ?? undefined, actual ?? undefined).map((entry) => ({
        ...entry,
        path: `$.${path}${entry.path.slice(1)}`,
      })),
    );
}
