import { lookUp } from '../../base/collections.ts';
import { level } from '../../matching/explain/describe-changes.ts';
import { findHunks } from '../../matching/explain/word-diff.ts';
import { createCallComparer, placeOf } from '../../matching/match-call.ts';
import { STRICT } from '../../matching/policy.ts';
import { createTextRules, type TextRules } from '../../matching/text-rules.ts';
import { mapCall } from '../../redaction/exchange-texts.ts';
import { maskValues, type Scanner } from '../../redaction/hide-values.ts';
import { mapTexts } from '../../redaction/map-texts.ts';
import { maskOf, withMasks } from '../../redaction/placeholders.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { CassetteSettings } from '../../types/contract.ts';
import type { Exchange } from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import type { Edit } from '../../types/report.ts';
import { type ChangedField, compareTrial, type Step } from './compare-trial.ts';

const CONTEXT_LENGTH = 80;
/** A longer stretch without a space is data, such as an image, and only its start is kept. */
const DATA = /([\w+/=-]{200})[\w+/=-]{800,}/g;

/** An edit, before it is known whose it is and where it stands. */
type Difference = Omit<Edit, 'contracts' | 'file' | 'line'>;

/** The edits of one field. Trials that differ in the same way get the very same object. */
export interface FieldEdits {
  path: string;
  edits: Difference[];
}

/** Compares trials with accepted recordings. It remembers, so a shared prompt is read once in a run. */
export class EditFinder {
  readonly #policy: typeof STRICT;
  readonly #scanner: Scanner;
  readonly #rules: TextRules;
  readonly #fields = new Memory<FieldEdits>();

  constructor({ ignore }: CassetteSettings, redactor: Redactor) {
    const scanner = redactor.createScanner();
    const spans = new Memory<ReturnType<Scanner['find']>>();
    const matches = new Memory<ReturnType<TextRules['match']>>();
    this.#policy = { ...STRICT, ignore };
    this.#scanner = {
      prime: (texts) => scanner.prime(texts),
      find: (text, role) =>
        // A short text is read anew, since the run may have learned of a secret meanwhile.
        text.length < 1000
          ? scanner.find(text, role)
          : spans.get([role, text], () => scanner.find(text, role)),
    };
    const rules = createTextRules(this.#policy, this.#scanner, new Map());
    this.#rules = {
      ...rules,
      match: (was, now, place) =>
        matches.get([place.zone, place.role, was, now], () => rules.match(was, now, place)),
    };
  }

  find(accepted: readonly Exchange[], steps: readonly Step[], inputs: string[]): FieldEdits[] {
    const compare = createCallComparer(this.#policy, this.#rules);
    const seen = new Memory<ChangedField>();
    // Each call repeats the prompt and the history.
    const fields = compareTrial(accepted, { steps, inputs }, compare).filter(
      (field) => seen.get(keyOf(field), () => field) === field,
    );
    if (fields.length === 0) return [];
    const calls = new Set([...fields, ...steps.slice(-1)].map(({ call }) => call));
    // Masked before they are cut, and with whole requests, which may give a secret away.
    const masked = maskValues((map) => {
      for (const call of calls) mapCall(call, map);
      return fields.map((field) => {
        const key = field.path.findLast((step) => typeof step === 'string');
        const [expected, actual] = mapTexts(
          [field.expected ?? null, field.actual ?? null],
          map,
          key,
        );
        return { ...field, name: mapTexts(field.name, map), expected, actual };
      });
    }, this.#scanner);
    return masked.map((field) => this.#fields.get(keyOf(field), () => this.#editsOf(field)));
  }

  #editsOf({ name, path: steps, expected = null, actual = null }: ChangedField): FieldEdits {
    const path = withMasks(name);
    const place = placeOf(steps, '', {});
    const [was = null, now = null] = mapTexts<JsonValue[]>([expected, actual], (text) =>
      level(text, place, this.#rules).replace(DATA, '$1…'),
    );
    const isText = typeof was === 'string' && typeof now === 'string' && place.zone !== 'name';
    if (!isText || was === now) return { path, edits: [{ path, was, now }] };
    const edits = findHunks(was, now)
      // A value that was a secret when it was recorded is one still, though this run cannot tell.
      .filter(({ removed, added }) => removed !== maskOf('secret') || /\s/.test(added))
      .map(({ before, removed, added, after }) => ({
        path,
        was: removed,
        now: added,
        before: before.slice(-CONTEXT_LENGTH).replace(/^[\uDC00-\uDFFF]/, ''),
        after: after.slice(0, CONTEXT_LENGTH).replace(/[\uD800-\uDBFF]$/, ''),
      }));
    return { path, edits };
  }
}

function keyOf({ name, expected, actual }: ChangedField): string[] {
  const sides = [expected, actual].flatMap((value) =>
    typeof value === 'string' ? ['text', value] : ['json', JSON.stringify(value ?? null)],
  );
  return [name, ...sides];
}

/** Values by a list of texts. Joining the texts into one key would copy a long prompt each time. */
class Memory<T> {
  readonly #next = new Map<string, Memory<T>>();
  #held: { value: T } | undefined;

  get([first, ...rest]: readonly string[], make: () => T): T {
    if (first === undefined) return (this.#held ??= { value: make() }).value;
    return lookUp(this.#next, first, () => new Memory<T>()).get(rest, make);
  }
}
