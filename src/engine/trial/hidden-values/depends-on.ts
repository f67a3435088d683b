import { isObject } from '../../../base/json.ts';
import { definitionOf, type KnownRule } from '../../../checks/registry.ts';
import { findPlaceholders, placeholderKind } from '../../../redaction/placeholders.ts';
import { replaceSpans } from '../../../redaction/spans.ts';
import type { Trace } from '../../../types/trace.ts';

/** These read names and counts. Any other is taken to read all that it could. */
const READS_NO_VALUE = new Set([
  'must_call_in_order',
  'must_only_call',
  'must_not_error',
  'completes_within',
  'token_budget',
  'max_steps',
]);

/** Whether an assertion that held may have held only because `standIns` took real values' places. */
export function dependsOn(standIns: readonly string[], rule: KnownRule, trace: Trace): boolean {
  if (READS_NO_VALUE.has(rule.kind) || !holdsAny(standIns, readBy(rule, trace))) return false;
  if (rule.kind !== 'must_contain_any' && rule.kind !== 'must_contain_all') return true;
  // A keyword that is found beside a stand-in is there whatever the real value was.
  const unmarked = replaceSpans(trace.output, findPlaceholders(trace.output), () => '\0');
  const output = standIns.reduce(
    (text, each) => (each ? text.replaceAll(each, '\0') : text),
    unmarked,
  );
  const definition = definitionOf(rule);
  return definition.needs !== undefined || definition.check(rule, { ...trace, output }) !== null;
}

/** An unset variable leaves an empty text, which may be anywhere. */
export function holdsAny(standIns: readonly string[], value: unknown): boolean {
  if (value === undefined) return false;
  const text = JSON.stringify(value).toLowerCase();
  // The agent may have changed a placeholder's case, or escaped its brackets.
  return standIns.some((each) =>
    text.includes(placeholderKind(each) ? 'redacted' : each.toLowerCase()),
  );
}

function readBy(rule: KnownRule, { output, error, toolCalls, requests }: Trace): unknown {
  if (definitionOf(rule).service) return requests;
  if (definitionOf(rule).readsLastTurn) return output;
  if (rule.kind !== 'must_call_tool' && rule.kind !== 'must_not_call_tool') {
    return [output, error, toolCalls];
  }
  const { name, args: wanted } = rule;
  const calls = toolCalls?.filter((call) => call.name === name) ?? [];
  if (wanted === undefined || calls.length === 0) return undefined;
  return calls.map(({ args }) =>
    isObject(args) && isObject(wanted) ? Object.keys(wanted).map((key) => args[key]) : args,
  );
}
