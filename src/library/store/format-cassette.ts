import { createCompactor } from '../../recording/format/compact-exchanges.ts';
import { formatJson, Formatted } from '../../recording/format/format-json.ts';
import type { Cassette } from '../types.ts';
import { type NotedExchange, exchangeOf } from './exchange.ts';

interface Draft {
  exchanges: NotedExchange[];
  add(exchange: NotedExchange): void;
  stored(): object;
}

/** In the file's object, in its list of turns. */
const TURN_DEPTH = 2;

/** A cassette is written after every call. Its draft, found by its first exchange, saves redoing the earlier ones. */
const drafts = new WeakMap<NotedExchange, Draft>();

export function formatCassette(cassette: Cassette): string {
  if (cassette.schemaVersion === 1) return `${JSON.stringify(cassette, null, 2)}\n`;
  const { schemaVersion, name, createdAt, updatedAt, metadata } = cassette;
  const stored = draftOf(cassette.turns.map(exchangeOf)).stored();
  return formatJson({ schemaVersion, name, createdAt, updatedAt, metadata, ...stored });
}

function draftOf(exchanges: readonly NotedExchange[]): Draft {
  const [first] = exchanges;
  let draft = first && drafts.get(first);
  if (!draft?.exchanges.every((exchange, at) => exchange === exchanges[at])) draft = createDraft();
  for (const exchange of exchanges.slice(draft.exchanges.length)) draft.add(exchange);
  if (first) drafts.set(first, draft);
  return draft;
}

function createDraft(): Draft {
  const compactor = createCompactor();
  const compact = compactor.startList();
  const exchanges: NotedExchange[] = [];
  const turns: Formatted[] = [];
  return {
    exchanges,
    add(exchange) {
      const { turn, ...notes } = exchange;
      turns.push(new Formatted({ ...compact(turn, turns.length), ...notes }, TURN_DEPTH));
      exchanges.push(exchange);
    },
    stored: () => ({ ...compactor.shared(), turns }),
  };
}
