import { isObject } from '../base/json.ts';
import type { JsonObject, JsonValue } from '../types/json.ts';

export type Path = readonly (string | number)[];

export interface Difference {
  path: Path;
  kind: 'added' | 'removed' | 'changed' | 'type-changed';
  /** Undefined where the field is absent. */
  expected: JsonValue | undefined;
  actual: JsonValue | undefined;
}

/** Says whether a key that is gone and one that is new, in the object at `path`, are the same. */
type SameKey = (expected: string, actual: string, path: Path) => boolean;

/** Where two JSON values differ. The order of keys does not count. */
export function structuralDiff(
  expected: JsonValue | undefined,
  actual: JsonValue | undefined,
  sameKey?: SameKey,
): Difference[] {
  const differences: Difference[] = [];
  const path: (string | number)[] = [];

  function compare(before: JsonValue | undefined, after: JsonValue | undefined): void {
    if (Array.isArray(before) && Array.isArray(after)) compareLists(before, after);
    else if (isObject(before) && isObject(after)) compareObjects(before, after);
    else if (before !== after) {
      const kind = kindOf(before, after);
      differences.push({ path: [...path], kind, expected: before, actual: after });
    }
  }

  function compareAt(step: string | number, before?: JsonValue, after?: JsonValue): void {
    if (before === after) return;
    path.push(step);
    compare(before, after);
    path.pop();
  }

  function compareLists(before: JsonValue[], after: JsonValue[]): void {
    const end = Math.max(before.length, after.length) - sharedTail(before, after);
    const surplus = before.length - after.length;
    for (let at = 0; at < end; at++) {
      compareAt(
        at,
        at < end + Math.min(surplus, 0) ? before[at] : undefined,
        at < end - Math.max(surplus, 0) ? after[at] : undefined,
      );
    }
  }

  function compareObjects(before: JsonObject, after: JsonObject): void {
    const added = Object.keys(after).filter((key) => !Object.hasOwn(before, key));
    let renamed = 0;
    for (const key of Object.keys(before)) {
      const next = added[renamed];
      if (Object.hasOwn(after, key)) compareAt(key, before[key], after[key]);
      else if (next !== undefined && sameKey?.(key, next, path)) {
        compareAt(key, before[key], after[next]);
        renamed++;
      } else compareAt(key, before[key], undefined);
    }
    for (const key of added.slice(renamed)) compareAt(key, undefined, after[key]);
  }

  compare(expected, actual);
  return differences;
}

/** The items at the end that only moved, so that one insertion is one difference. */
function sharedTail(before: JsonValue[], after: JsonValue[]): number {
  if (before.length === after.length) return 0;
  const same = (at: number): boolean => structuralDiff(before.at(at), after.at(at)).length === 0;
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && same(head)) head++;
  let tail = 0;
  while (head + tail < shorter && same(-1 - tail)) tail++;
  return tail;
}

function kindOf(before: JsonValue | undefined, after: JsonValue | undefined): Difference['kind'] {
  if (before === undefined) return 'added';
  if (after === undefined) return 'removed';
  // Two lists or two objects never get here, so two values of type `object` are of different types.
  return typeof before === typeof after && typeof before !== 'object' ? 'changed' : 'type-changed';
}

/** `messages[2].text` */
export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\p{L}\d_$#-]+$/u.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}
