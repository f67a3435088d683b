import { canonicalJson, isObject } from '../../base/json.ts';
import { groupBy } from '../../base/collections.ts';
import { literalSpans } from '../../redaction/spans.ts';
import type { Fields, ImportedTrace, ImportedTurn } from '../trace.ts';

/** A model words a longer text differently each time, even where it once copied the user. */
const MAX_WORDS = 4;
const MAX_LENGTH = 100;
/** Under these names, even a few words are the model's own phrasing. */
const FREE_TEXT =
  /^q$|query|search|prompt|input|question|text|message|summary|reason|description|expression|content|title|subject/i;
const PLAIN_KEY = /^\p{L}[\p{L}\p{N}_.-]*$/u;
const MAX_ARGUMENT_SETS = 5;
const MIN_SECONDS = 30;
/** A trial is ended after five minutes, unless its contract says otherwise. */
const MAX_SECONDS = 300;

/** All that a turn shows, weaker forms included, so that repeats can agree on those. */
export function assertionsOf({ tools, usedNoTool }: ImportedTurn, userWords: string): Fields[] {
  if (usedNoTool) return [{ must_only_call: [] }];
  const said = userWords.toLowerCase();
  const byName = groupBy(tools, ({ name }) => name);
  const calls = byName.flatMap((runs) => {
    const [{ name }] = runs;
    const given = runs
      .filter(({ result }) => result !== 'failed')
      .flatMap(({ args }) => (isObject(args) && fromUser(args, '', said)) || []);
    const sets = groupBy(given, canonicalJson).slice(0, MAX_ARGUMENT_SETS);
    return [
      { must_call_tool: name },
      ...sets.map(([args]) => ({ must_call_tool: { name, args } })),
    ];
  });

  // The calls of one reply have no order, so the first of them stands for it.
  const firstUses = byName.map(([run]) => run).filter(({ reply }) => reply !== undefined);
  const order = groupBy(firstUses, ({ reply }) => String(reply)).map(([{ name }]) => name);
  const sound = byName
    .filter((runs) => runs.every(({ result }) => result === 'ok'))
    .map(([{ name }]) => name);
  return [
    ...(order.length > 1 ? [{ must_call_in_order: order }] : []),
    ...calls,
    ...sound.map((name) => ({ no_tool_errors: name })),
  ];
}

/** The part of an argument that the user said; undefined if there is none. */
function fromUser(value: unknown, key: string, said: string): unknown {
  if (isObject(value)) {
    const kept = Object.entries(value)
      .map(
        ([name, item]) =>
          [name, PLAIN_KEY.test(name) ? fromUser(item, name, said) : undefined] as const,
      )
      .filter(([, item]) => item !== undefined);
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  }
  if (Array.isArray(value)) {
    // A list is compared whole, and the order of a longer one is the model's choice.
    const only = value.length === 1 ? fromUser(value[0], key, said) : undefined;
    return only === undefined ? undefined : [only];
  }
  if (typeof value === 'number') {
    const numbers = said.match(/(?<![a-z\d.,])\d+(?:[.,]\d+)*/g) ?? [];
    return numbers.some((number) => Number(number.replaceAll(',', '')) === value)
      ? value
      : undefined;
  }
  if (typeof value !== 'string' || value.length < 2 || value.length > MAX_LENGTH) return undefined;
  if (!/[\p{L}\p{N}]/u.test(value) || /\{\{|\[REDACTED/.test(value)) return undefined;
  if (value.split(/\s/).length > (FREE_TEXT.test(key) ? 1 : MAX_WORDS)) return undefined;
  return literalSpans(said, value.toLowerCase(), 'said').length > 0 ? value : undefined;
}

/** Without what another assertion already says, and with one `no_tool_errors` for all its tools. */
export function tidied(assertions: readonly Fields[]): Fields[] {
  const implied = assertions.flatMap(({ must_call_in_order: order, must_call_tool: call }) =>
    isObject(call) ? call.name : order,
  );
  const sound = assertions.flatMap(({ no_tool_errors: name }) => name ?? []);
  return [
    ...assertions.filter(
      ({ must_call_tool: name, no_tool_errors: checked }) =>
        checked === undefined && (name === undefined || !implied.includes(name)),
    ),
    ...(sound.length > 0 ? [{ no_tool_errors: sound }] : []),
  ];
}

/** Twice the steps and tokens, and three times the time. */
export function budgetsOf({
  steps,
  tokens,
  ms,
}: Pick<ImportedTrace, 'steps' | 'tokens' | 'ms'>): Fields[] {
  const seconds = ms && Math.max(MIN_SECONDS, roundUp((ms * 3) / 1000));
  return [
    ...(steps ? [{ max_steps: Math.max(steps * 2, steps + 2) }] : []),
    ...(tokens ? [{ token_budget: roundUp(Math.max(tokens * 2, tokens + 500)) }] : []),
    ...(seconds && seconds <= MAX_SECONDS ? [{ completes_within: `${seconds}s` }] : []),
  ];
}

/** To two significant digits. */
function roundUp(value: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(value)) - 1);
  return Math.ceil(value / unit) * unit;
}
