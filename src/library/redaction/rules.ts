import { messageOf } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import { maskOf } from '../../redaction/placeholders.ts';
import type { JsonValue } from '../../types/json.ts';
import type { RedactionContext, RedactionRule } from '../types.ts';

/** Gives what takes a value's place, or undefined to look inside it. */
export type Visitor = (context: RedactionContext) => JsonValue | undefined;

/** Copies only what changes. */
export function rewrite(value: JsonValue, visit: Visitor, path = '$', key?: string): JsonValue {
  const replacement = visit({ path, key, value });
  if (replacement !== undefined) return replacement;
  if (Array.isArray(value)) {
    const items = value.map((item, at) => rewrite(item, visit, `${path}[${at}]`));
    return items.some((item, at) => item !== value[at]) ? items : value;
  }
  if (!isObject(value)) return value;
  let copy = value;
  for (const [name, item] of Object.entries(value)) {
    const changed = rewrite(item, visit, `${path}.${name}`, name);
    if (changed !== item) copy = { ...copy, [name]: changed };
  }
  return copy;
}

/** The first matching rule's replacement. A rule that throws must not let its value through. */
export function replacementFor(
  rules: readonly RedactionRule[],
  context: RedactionContext,
): JsonValue | undefined {
  for (const rule of rules) {
    try {
      if (rule.match(context))
        return rule.replacement === undefined ? maskOf('secret') : rule.replacement;
    } catch (cause) {
      throw new Error(
        `The redaction rule "${rule.name}" threw at ${context.path}: ${messageOf(cause)}. It is given values of every type, so check the type first.`,
        { cause },
      );
    }
  }
  return undefined;
}
