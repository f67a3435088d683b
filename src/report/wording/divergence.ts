import { type Group, groupsBySize } from '../../base/collections.ts';
import { clip, unicodeEscape } from '../../base/format.ts';
import { type Hunk, wordDiff } from '../../matching/explain/word-diff.ts';
import type { Change } from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import type { ContractReport, Divergence } from '../../types/report.ts';
import { type Block, code, firstFew, line, point, shortList, type Span } from './blocks.ts';
import { shortName } from './status.ts';

const MAX_FIELDS = 4;
const MAX_HUNKS = 3;

export type Diverged = ContractReport & { divergence: Divergence };

/** Contracts whose requests changed in the same way, as all do when a shared prompt is edited. */
export function groupDivergences(contracts: readonly ContractReport[]): Group<Diverged>[] {
  return groupsBySize(
    contracts.filter((contract): contract is Diverged => contract.divergence !== null),
    ({ divergence }) => JSON.stringify([divergence.changes, divergence.hint]),
  );
}

/** A change of line ends or of an invisible character has to show. */
function reveal(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.replace(/[\0-\x1F\x7F-\xA0\u200B\u2028-\u202E\u2066-\u2069\uFEFF]/g, (character) =>
    character < ' ' ? JSON.stringify(character).slice(1, -1) : unicodeEscape(character),
  );
}

export function diffBlock({ before, removed, added, after }: Hunk): Block {
  const hunk = {
    before: reveal(before),
    removed: reveal(removed),
    added: reveal(added),
    after: reveal(after),
  };
  return { kind: 'diff', hunk };
}

const json = (value: JsonValue): string => JSON.stringify(value);

/** Null unless the field is new or gone. */
export function describeWhole(field: Span[], was: JsonValue, now: JsonValue): Block | null {
  if (was === null) return point([...field, ' is new: ', code(clip(json(now), 240))]);
  return now === null ? point([...field, ' is gone: ', code(clip(json(was), 240))]) : null;
}

function describeChange({ path, expected, actual }: Change): Block {
  const field = code(clip(path, 200));
  const whole = describeWhole([field], expected, actual);
  if (whole) return whole;
  const hunks =
    typeof expected === 'string' && typeof actual === 'string'
      ? wordDiff(expected, actual)
      : wordDiff(json(expected), json(actual));
  return point([field, ' changed'], firstFew(hunks, MAX_HUNKS, diffBlock));
}

export const position = ({ trial, turn, service }: Divergence): string =>
  `trial ${trial + 1}, ${service === undefined ? `turn ${turn + 1}` : `service call ${turn + 1} (${service})`}`;

/** Where the requests first left their recordings. `named` when no title says whose they are. */
function whereItDiffers(contracts: Group<Diverged>, named: boolean): string {
  const positions = new Set(contracts.map(({ divergence }) => position(divergence)));
  if (!named && positions.size === 1) return [...positions].join();
  const each = contracts.map(
    ({ name, divergence }) => `"${shortName(name)}", ${position(divergence)}`,
  );
  return shortList(each, 3, '; ');
}

export function describeDivergence(contracts: Group<Diverged>, named = false): Block[] {
  const [{ divergence }] = contracts;
  return [
    line(`First difference from the recording: ${whereItDiffers(contracts, named)}.`),
    ...firstFew(divergence.changes, MAX_FIELDS, describeChange),
    ...(divergence.hint === null ? [] : [line(`Hint: ${clip(divergence.hint, 600)}`)]),
  ];
}
