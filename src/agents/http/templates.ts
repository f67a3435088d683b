import { isObject, parseJson } from '../../base/json.ts';
import type { JsonValue } from '../../types/json.ts';
import type { HistoryMessage } from '../../types/trace.ts';

export interface TurnValues {
  input: string;
  session: string;
  history: HistoryMessage[];
}

const SLOT = /\{\{\s*(input|session|history)\s*\}\}/g;

export function fillText(
  text: string,
  values: TurnValues,
  escape = (it: string): string => it,
): string {
  return text.replace(SLOT, (_slot, name: keyof TurnValues) =>
    escape(name === 'history' ? JSON.stringify(values.history) : values[name]),
  );
}

/** A template that is JSON, even JSON written as text, is filled so that it stays JSON. */
export function fillBody(
  template: JsonValue,
  values: TurnValues,
): { body: string; contentType: string } {
  const json = typeof template === 'string' ? parseJson(template) : template;
  return json === undefined && typeof template === 'string'
    ? { body: fillText(template, values), contentType: 'text/plain; charset=utf-8' }
    : { body: JSON.stringify(fillJson(json, values)), contentType: 'application/json' };
}

function fillJson(template: unknown, values: TurnValues): unknown {
  if (Array.isArray(template)) return template.map((item) => fillJson(item, values));
  if (isObject(template)) {
    return Object.fromEntries(
      Object.entries(template).map(([key, item]) => [key, fillJson(item, values)]),
    );
  }
  if (typeof template !== 'string') return template;
  return /^\{\{\s*history\s*\}\}$/.test(template) ? values.history : fillText(template, values);
}

/** The value at `choices[0].message`, `choices.0.message` or `items[-1]`; `$` is the whole. */
export function valueAt(root: JsonValue, path: string): JsonValue | undefined {
  let value: JsonValue | undefined = root;
  for (const key of path.replace(/^\$(?=$|[.[])/, '').match(/[^.[\]]+/g) ?? []) {
    if (Array.isArray(value)) value = /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}
