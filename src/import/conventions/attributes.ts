import { isObject } from '../../base/json.ts';
import type { Facts, Fields, Span } from '../trace.ts';
import { fieldsOf, MAX_NESTING } from '../values.ts';

export interface Convention {
  /** The attributes by which it is known. */
  marks: RegExp;
  read(span: Span): Facts;
  /** How to have messages recorded. */
  contentSetting: string;
}

/** The value of `a.b`, whether the attributes are flat or nested. */
export function attribute(attributes: Fields, name: string): unknown {
  return (
    attributes[name] ?? name.split('.').reduce<unknown>((at, key) => fieldsOf(at)[key], attributes)
  );
}

/** The same, for a value that may be spread over attributes such as `name.0.role`. */
export function gathered(attributes: Fields, name: string): unknown {
  const parts = Object.keys(attributes).filter((key) => key.startsWith(`${name}.`));
  if (parts.length === 0) return nested(attribute(attributes, name), 0);
  return nested(
    Object.fromEntries(parts.map((key) => [key.slice(name.length + 1), attributes[key]])),
    0,
  );
}

/** `{"0.role": "user"}` becomes `[{role: "user"}]`. */
function nested(value: unknown, depth: number): unknown {
  if (depth > MAX_NESTING) return undefined;
  if (Array.isArray(value)) return value.map((item) => nested(item, depth + 1));
  if (!isObject(value)) return value;
  const tree = Object.create(null) as Fields;
  for (const [key, item] of Object.entries(value)) {
    const dot = key.indexOf('.');
    if (dot === -1) tree[key] = item;
    else {
      const branch = (tree[key.slice(0, dot)] ??= Object.create(null)) as unknown;
      if (isObject(branch) && Object.getPrototypeOf(branch) === null)
        branch[key.slice(dot + 1)] = item;
    }
  }
  // Keys that are whole numbers come in rising order.
  const entries = Object.entries(tree).map(
    ([key, item]) => [key, nested(item, depth + 1)] as const,
  );
  const isList = entries.length > 0 && entries.every(([key]) => /^\d+$/.test(key));
  return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
