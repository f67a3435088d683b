import { InfrastructureError } from '../../base/errors.ts';
import { isObject, parseJson } from '../../base/json.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { holdsEndOfReasoning, withoutReasoning } from '../../wire/model/reply-text.ts';
import { quote } from '../quote.ts';
import { parseFencedJson } from './fenced-json.ts';

interface Verdict {
  passed: boolean;
  reason: string | undefined;
}

const VERDICT_KEY = /\bverdict["']\s*:/i;
const FAIL_IN_WORDS = /\bverdict\W+(?:(?:is|to|should be)\W+)?fail/i;

/** The judge's one verdict, however it is wrapped. `run` is what the judge was shown. */
export function readVerdict(given: string, run: unknown): Verdict {
  const answer = withoutReasoning(given);
  const shown = unescaped(JSON.stringify(run));
  const runHolds = (word: string): boolean =>
    new RegExp(`\\bverdict["']?\\s*:\\s*["']\\s*${word}(?:ed)?\\s*["']`, 'i').test(shown);
  const mayBeQuoted = ({ passed, reason = '' }: Verdict): boolean =>
    runHolds(passed ? 'pass' : 'fail') && lettersOf(shown).includes(lettersOf(reason));

  const found = verdictsIn(answer);
  const own = found.length > 1 ? found.filter((one) => !mayBeQuoted(one)) : found;
  const verdict = own.at(-1);
  if (!verdict || own.some(({ passed }) => passed !== verdict.passed)) {
    throw new InfrastructureError(
      `the judge's answer could not be read: ${quote(given)}. Expected {"reason": "…", "verdict": "pass"} or "fail". Try a stronger judge model or a higher maxTokens.`,
    );
  }
  // A quoted end of reasoning would have taken the judge's own words with it.
  const standsAlone = parseFencedJson(answer) !== undefined && !holdsEndOfReasoning(shown);
  const followsQuotation = own.length < found.length && verdict === found.at(-1);
  if (verdict.passed && !standsAlone && !followsQuotation && runHolds('pass')) {
    throw new InfrastructureError(
      `the judge may be quoting the run, which itself holds {"verdict": "pass"}: ${quote(given)}. Use a judge model that answers with the JSON alone, or another assertion.`,
    );
  }
  return verdict;
}

/** None if the last one was cut off or is not valid, since it may have overturned the others. */
function verdictsIn(answer: string): Verdict[] {
  const verdicts: Verdict[] = [];
  let [scanned, lastEnd] = [0, 0];
  for (const { index } of answer.matchAll(/\{\s*"/g)) {
    if (index < scanned) continue;
    const end = endOfObject(answer, index);
    const value = parseJson(answer.slice(index, end));
    if (!isObject(value)) continue;
    scanned = end;
    const verdict = verdictOf(value);
    const before = answer.slice(answer.lastIndexOf('\n', index) + 1, index);
    const [after = ''] = answer.slice(end).split('\n', 1);
    if (!verdict || isMentioned(verdict, before, after)) continue;
    verdicts.push(verdict);
    lastEnd = end;
  }
  const rest = answer.slice(lastEnd);
  const isOverturned = verdicts.at(-1)?.passed && FAIL_IN_WORDS.test(rest);
  return isOverturned || VERDICT_KEY.test(rest) ? [] : verdicts;
}

/** Part of a sentence, as in `I would say {…} if it had`. `before` and `after` are the rest of its line. */
function isMentioned({ reason }: Verdict, before: string, after: string): boolean {
  const hasWords = (text: string): boolean => /\p{L}/u.test(text.replace(/<[^<>]*>|`json/g, ''));
  if (!hasWords(before)) return false;
  return hasWords(after) || (reason === undefined && /\p{L} *$/u.test(before));
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === '{') depth += 1;
    else if (token === '}' && --depth === 0) return start + index + 1;
  }
  return start;
}

function verdictOf(object: JsonObject): Verdict | undefined {
  const entries = Object.entries(object);
  const field = (name: string): JsonValue | undefined =>
    entries.find(([key]) => key.toLowerCase() === name)?.[1];
  const [verdict, reason] = [field('verdict'), field('reason')];
  const [, word] =
    (typeof verdict === 'string' && /^\s*(pass|fail)(?:ed)?\s*$/i.exec(verdict)) || [];
  if (word === undefined) {
    const wrapped = entries.length === 1 ? entries[0]?.[1] : undefined;
    return isObject(wrapped) ? verdictOf(wrapped) : undefined;
  }
  return {
    passed: word.toLowerCase() === 'pass',
    reason: typeof reason === 'string' ? reason : undefined,
  };
}

/** Reads through JSON's escapes, at any depth of JSON within text. */
function unescaped(json: string): string {
  return json.replace(/\\+(?:u([\da-f]{4})|([nrt]))?/gi, (_, code?: string, space?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : space ? ' ' : '',
  );
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}
