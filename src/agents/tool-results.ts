import { isObject } from '../base/json.ts';
import { subsetMismatches } from '../base/subset.ts';
import type { ToolOutcome } from '../types/injection.ts';
import type { JsonValue } from '../types/json.ts';
import { stringifyExactly, withDigits } from '../wire/exact-numbers.ts';
import { isRuleList } from './config-schemas.ts';

/** What `toolResults` says of this call: the first rule that fits. One with no `when` fits all. */
export function lookUpResult(
  toolResults: JsonValue | undefined,
  name: string,
  args: unknown,
): ToolOutcome | undefined {
  if (!isObject(toolResults) || !Object.hasOwn(toolResults, name)) return undefined;
  const entry = toolResults[name] ?? null;
  if (!isRuleList(entry)) return { result: whole(entry) };
  const rule = entry
    .filter((item) => isObject(item))
    .find(
      ({ when }) => when === undefined || subsetMismatches(withDigits(when), args).length === 0,
    );
  if (!rule) return undefined;
  return rule.error === undefined
    ? { result: whole(rule.result ?? null) }
    : { error: whole(rule.error) };
}

/** A value that holds a long id goes as JSON text, in which no SDK or API rounds it. */
function whole(value: JsonValue): JsonValue {
  const json = stringifyExactly(value);
  return json === JSON.stringify(value) ? value : json;
}

/** The outcome as one value, for an API with no field for a tool's error. */
export function valueOf(outcome: ToolOutcome): JsonValue {
  return 'error' in outcome ? { error: outcome.error } : outcome.result;
}
