import { canonicalJson, isObject } from '../base/json.ts';
import type { JsonObject, JsonValue } from '../types/json.ts';
import type { Played } from './spoil-calls.ts';
import { type Spoiling, type Step, type Subject, withSteps } from './spoiling.ts';

/** For one tool, so that one with a large form does not make the whole score. */
const MOST_ARGUMENTS = 6;

interface Leaf {
  path: string[];
  value: JsonValue;
  key: string;
}

/** An argument changes that has one value in every passing trial. */
export function spoilArguments(subject: Subject, trials: readonly Played[]): Spoiling[] {
  const seen = new Set<string>();
  const counts = new Map<string, number>();
  const leaves = new Map(trials.flatMap(({ steps }) => steps.map((it) => [it, leavesOf(it.args)])));
  const gives = (step: Step, name: string, { key }: Leaf): boolean =>
    step.name === name && (leaves.get(step) ?? []).some((leaf) => leaf.key === key);

  return (trials[0]?.steps ?? []).flatMap((step) => {
    const { name } = step;
    const steady = (leaves.get(step) ?? []).filter(
      (leaf) =>
        isWorthPinning(subject, name, leaf) &&
        trials.every(({ steps }) => steps.some((other) => gives(other, name, leaf))),
    );
    return steady.flatMap((leaf): Spoiling[] => {
      const count = counts.get(name) ?? 0;
      if (seen.has(name + leaf.key) || count === MOST_ARGUMENTS) return [];
      seen.add(name + leaf.key);
      counts.set(name, count + 1);
      const wrong = { ...leaf, value: changed(leaf.value) };
      const spoil = (it: Step): Step =>
        gives(it, name, leaf) ? { ...it, args: withLeaves(it.args, [wrong]) } : it;
      return [
        {
          description: `${name}.${leaf.path.join('.')} is ${JSON.stringify(wrong.value)}, not ${JSON.stringify(leaf.value)}`,
          spoilt: trials.map(({ trace, steps }) => withSteps(trace, steps.map(spoil))),
          remedies: () =>
            [steady, [leaf]].map((some) => ({
              must_call_tool: { name, args: withLeaves({}, some) },
            })),
        },
      ];
    });
  });
}

/** What drift would follow, or a name that the user gave. Free text and dates may well differ next time. */
function isWorthPinning(
  { contract, passed }: Subject,
  tool: string,
  { path, value }: Leaf,
): boolean {
  const field = path.join('.') + (Array.isArray(value) ? '[]' : '');
  if (passed.every(({ shown }) => shown.arguments?.[tool]?.[field])) return true;
  const isName = typeof value === 'string' && /^\p{Lu}[^\n]{0,40}$/u.test(value);
  const inputs = [...contract.turns.map(({ input }) => input), contract.user?.goal ?? ''];
  return isName && inputs.some((input) => input.includes(value) && input !== value);
}

function leavesOf(value: unknown, path: string[] = []): Leaf[] {
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
  }
  const isPlain = (item: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof item);
  const items = [value].flat();
  if (path.length === 0 || items.length === 0 || !items.every(isPlain)) return [];
  return [{ path, value: value as JsonValue, key: canonicalJson([path, value]) }];
}

function withLeaves(args: unknown, leaves: readonly Leaf[]): JsonObject {
  const put = (into: unknown, [key, ...rest]: string[], value: JsonValue): JsonValue => {
    if (key === undefined) return value;
    const fields = isObject(into) ? (into as JsonObject) : {};
    return { ...fields, [key]: put(fields[key], rest, value) };
  };
  return leaves.reduce((all, { path, value }) => put(all, path, value), args) as JsonObject;
}

/** Another value of the same shape, so that a check of the shape alone does not seem to catch it. */
function changed(value: JsonValue): JsonValue {
  if (Array.isArray(value)) return value.map(changed);
  if (typeof value === 'number') return value * 2 || 1;
  if (typeof value !== 'string') return !value;
  const next = value.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 1) % 10));
  if (next !== value) return next;
  const other = value === value.toUpperCase() ? 'OTHER' : 'other';
  return value === other ? 'none' : other;
}
