import { openReplaySession } from '../../matching/replay-session.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Answer, Call, Miss, Exchange } from '../../types/exchange.ts';
import { CassetteDivergenceError, structuredDiff } from '../divergence.ts';
import { applyRules } from '../redaction/apply-rules.ts';
import { defaultFingerprint } from '../semantic/fingerprint.ts';
import type { SemanticRequest } from '../semantic/types.ts';
import { type NotedExchange, exchangeOf } from '../store/exchange.ts';
import type { Cassette, CassetteOptions, DiffEntry, RecordedTurn } from '../types.ts';
import { chooseMatching } from './matching.ts';

export interface Replayed {
  recorded: RecordedTurn;
  exchange: NotedExchange;
  /** With this run's values restored. */
  answer: Answer;
}

export interface Player {
  /** Uses up the matching turn, or throws CassetteDivergenceError. */
  take(call: Call): Replayed;
  unused: ReadonlySet<RecordedTurn>;
}

export function openPlayer(
  cassette: Cassette,
  options: CassetteOptions,
  redactor: Redactor,
): Player {
  const { turns } = cassette;
  const matching = chooseMatching(cassette, options, redactor);
  const unused = new Set(turns);
  // A hit keeps its `startMs`, which here tells which turn it was.
  const taped = turns.map((recorded, startMs): Exchange => {
    return { ...exchangeOf(recorded).turn, call: matching.recorded(recorded), startMs };
  });
  const tape = openReplaySession(taped, matching.settings, redactor);

  /** Against the next turn, unless another is nearer, as among parallel calls. */
  function diverge(actual: SemanticRequest, miss: Miss | null): CassetteDivergenceError {
    const [next] = unused;
    const nearest = miss ? turns[miss.turn] : undefined;
    const diffOf = (turn?: RecordedTurn): DiffEntry[] => structuredDiff(turn?.request, actual);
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
      const ruled = applyRules(real, options.redaction ?? {});
      const asked = { real, ruled: ruled.call };
      const found = tape.find(matching.actual(asked));
      const recorded = found.kind === 'hit' ? turns[found.turn.startMs] : undefined;
      if (found.kind === 'miss' || !recorded) {
        throw diverge(matching.shown(asked), found.kind === 'miss' ? found.miss : null);
      }
      unused.delete(recorded);
      return { recorded, exchange: exchangeOf(recorded), answer: ruled.restore(found.turn.answer) };
    },
  };
}

/** What the tape found and semantic requests do not show, such as a parameter. */
function unseenChanges(miss: Miss | null, shown: readonly DiffEntry[]): DiffEntry[] {
  return (miss?.changes ?? [])
    .filter(({ path }) => shown.length === 0 || /^(?:params\.(?!fingerprint$)|api$)/.test(path))
    .flatMap(({ path, expected, actual }) =>
      structuredDiff(expected ?? undefined, actual ?? undefined).map((entry) => ({
        ...entry,
        path: `$.${path}${entry.path.slice(1)}`,
      })),
    );
}
