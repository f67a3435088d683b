import { clip, plural } from '../../base/format.ts';
import { asText, plainCopy } from '../../base/json.ts';
import { maskValues, type Scanner } from '../../redaction/hide-values.ts';
import { mapTexts } from '../../redaction/map-texts.ts';
import { maskOf, placeholderKind } from '../../redaction/placeholders.ts';
import { type HiddenKind, replaceSpans } from '../../redaction/spans.ts';
import type { Change } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { withDigits } from '../../wire/exact-numbers.ts';
import { placeOf } from '../match-call.ts';
import { type Difference, formatPath } from '../structural-diff.ts';
import { isHidden, type TextPlace, type TextRules } from '../text-rules.ts';
import { excerptDifference } from './word-diff.ts';

const MOST_CHANGES = 20;
const LONGEST_VALUE = 400;

interface Context {
  /** The comparable forms of the two requests. */
  recorded: JsonObject;
  actual: JsonObject;
  rules: TextRules;
  scanner: Scanner;
  /** Secrets that only the recording gave away. */
  known: [string, HiddenKind][];
}

/** Differences as people are shown them: masked first, so that no cut leaves half a secret. */
export function describeChanges(differences: readonly Difference[], context: Context): Change[] {
  // A new or lost tool says all that the order of tools would.
  const toolsChanged = differences.some(({ path }) => path[0] === 'tools' && path.length === 2);
  const worthShowing = differences.filter(({ path }) => !toolsChanged || path[0] !== 'toolOrder');

  const masked = maskValues(
    (map) => {
      // The whole request is walked for the secrets that it gives away.
      mapTexts(context.actual, map);
      return worthShowing.slice(0, MOST_CHANGES).map(({ path, expected, actual }) => {
        const key = path.findLast((step) => typeof step === 'string');
        return {
          path: mapTexts(path, map),
          expected: mapTexts(withDigits(expected ?? null), map, key),
          actual: mapTexts(withDigits(actual ?? null), map, key),
        };
      });
    },
    context.scanner,
    context.known,
  );

  const changes = masked.map(({ path, expected, actual }): Change => {
    const name = clip(formatPath(path), LONGEST_VALUE);
    if (typeof expected !== 'string' || typeof actual !== 'string') {
      return { path: name, expected: bounded(expected), actual: bounded(actual) };
    }
    const place = placeOf(path, '', context.recorded);
    const [was, is] = [level(expected, place, context.rules), level(actual, place, context.rules)];
    const shown = was === is ? excerptDifference(expected, actual) : excerptDifference(was, is);
    return { path: name, expected: shown[0], actual: shown[1] };
  });

  const more = worthShowing.length - changes.length;
  if (more > 0) changes.push({ path: '…', expected: null, actual: plural(more, 'more change') });
  return changes;
}

/** Values that may differ are made to read the same on both sides, so that a diff finds the real change. */
export function level(text: string, place: TextPlace, rules: TextRules): string {
  return replaceSpans(text, rules.findValues(text, place), (value, found) => {
    const kind = placeholderKind(value) ?? found;
    if (kind === 'placeholder') return value;
    return isHidden(kind) ? maskOf(kind) : `<${kind}>`;
  });
}

function bounded(value: JsonValue): JsonValue {
  const text = asText(value);
  return text.length > LONGEST_VALUE ? clip(text, LONGEST_VALUE) : plainCopy(value);
}
