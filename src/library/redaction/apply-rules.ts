import { SECRET_WORDS } from '../../base/secret-names.ts';
import { mapAnswerValues } from '../../redaction/exchange-texts.ts';
import type { Answer, Call } from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../wire/exact-numbers.ts';
import { isBlank } from '../../wire/fields.ts';
import type { ValueMapper } from '../../wire/protocol.ts';
import { protocolOf } from '../../wire/protocols.ts';
import { toSemanticAnswer, toSemanticRequest } from '../semantic/to-semantic.ts';
import type { RedactionContext, RedactionOptions } from '../types.ts';
import { defaultRedactionRules, isNamedSecret } from './redact.ts';
import { replacementFor, rewrite, type Visitor } from './rules.ts';

/** One call with the redaction rules applied, and the means to treat its answer alike. */
export interface RuledCall {
  call: Call;
  /** A hidden value that the request holds too becomes `[REDACTED] (value 2 of the request)`. */
  hide: (answer: Answer) => Answer;
  /** Gives a marked value what this request holds in that place. */
  restore: (answer: Answer) => Answer;
}

export const PLACE_MARK = / \(value (\d+) of the request\)/;

/** Keys of the semantic view whose values have other names in a provider's own shape. */
const VIEW_KEYS = new Set(['text', 'value', 'source', 'arguments', 'description', 'inputSchema']);

/** Without rules of the user's, only a key with one of these words in it can match. */
function mayMatch(call: Call, { rules = [] }: RedactionOptions): boolean {
  if (rules.length > 0) return true;
  const text = JSON.stringify(call);
  // JSON held in a text may spell a key's letters as escapes.
  return SECRET_WORDS.test(text) || /\\u00[2-7]/.test(text);
}

export function applyRules(call: Call, options: RedactionOptions): RuledCall {
  const { includeDefaults = true, rules: own = [] } = options;
  const rules = includeDefaults ? [...defaultRedactionRules, ...own] : own;
  const hidden = new Map<string, JsonValue[]>();
  // Rules are written for the semantic view and its paths, while the provider's shape is stored.
  const foundInView = new Map<string, JsonValue>();
  const idOf = ({ key = '', value }: RedactionContext): string =>
    `${VIEW_KEYS.has(key) ? '' : key} ${JSON.stringify(value)}`;

  function learn(view: object): void {
    rewrite(view as JsonValue, (context) => {
      const replacement = replacementFor(own, context);
      if (replacement === undefined) return undefined;
      foundInView.set(idOf(context), replacement);
      rewrite(context.value, (inner) => {
        if (VIEW_KEYS.has(inner.key ?? '')) foundInView.set(idOf(inner), replacement);
        return undefined;
      });
      return replacement;
    });
  }

  function replacementOf(context: RedactionContext): JsonValue | undefined {
    // Left to the redactor, which runs after this and also hides the value wherever else it stands.
    if (includeDefaults && isNamedSecret(context)) return undefined;
    const direct = context.path === '$.provider' ? undefined : replacementFor(rules, context);
    if (direct !== undefined || foundInView.size === 0 || isBlank(context.value)) return direct;
    const id = [idOf(context), idOf({ ...context, key: '' })].find((each) => foundInView.has(each));
    return id === undefined ? undefined : foundInView.get(id);
  }

  const hideInCall: Visitor = (context) => {
    const replacement = replacementOf(context);
    if (typeof replacement !== 'string') return replacement;
    if (!hidden.get(replacement)?.push(context.value)) hidden.set(replacement, [context.value]);
    return replacement;
  };

  const hideInAnswer: Visitor = (context) => {
    const replacement = replacementOf(context);
    if (typeof replacement !== 'string') return replacement;
    const text = JSON.stringify(context.value);
    const at = hidden.get(replacement)?.findIndex((value) => JSON.stringify(value) === text) ?? -1;
    return at === -1 ? replacement : `${replacement} (value ${at + 1} of the request)`;
  };

  const restore: Visitor = ({ value }) => {
    const mark = typeof value === 'string' && value.endsWith(')') && PLACE_MARK.exec(value);
    if (!mark) return undefined;
    const replacement = mark.input.slice(0, mark.index);
    return hidden.get(replacement)?.[Number(mark[1]) - 1] ?? replacement;
  };

  if (own.length > 0) learn(toSemanticRequest(call));
  return {
    call: mayMatch(call, options) ? protocolOf(call).mapValues(call, visiting(hideInCall)) : call,
    hide(answer) {
      if (own.length > 0) learn(toSemanticAnswer(answer, call));
      return mapAnswerValues(answer, visiting(hideInAnswer));
    },
    restore: (answer) => mapAnswerValues(answer, visiting(restore)),
  };
}

/** Visits an exchange's values, and JSON held in their texts, such as a tool's result. */
function visiting(visit: Visitor): ValueMapper {
  const visitDeep: Visitor = (context) => {
    const replacement = visit(context);
    const { value, path } = context;
    if (replacement !== undefined || typeof value !== 'string') return replacement;
    const held = /^\s*[{[]/.test(value) ? parseExactly(value) : undefined;
    if (held === undefined) return undefined;
    const changed = rewrite(held, visitDeep, `${path}.json`);
    return changed === held ? undefined : stringifyExactly(changed);
  };
  return <T>(value: T, field: string): T => {
    const changed = rewrite(value as JsonValue, visitDeep, '$.provider');
    if (changed === value) return value;
    // The stored format fixes the types of these.
    if (field === 'params' || field === 'extra') {
      return (typeof changed === 'object' && changed !== null ? changed : {}) as T;
    }
    const isText = ['text', 'description', 'path', 'address'].includes(field);
    return (isText && typeof changed !== 'string' ? JSON.stringify(changed) : changed) as T;
  };
}
