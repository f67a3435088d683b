// Takes secrets out of all that is stored or shown. An example, with emails redacted:
//
//   user    "I am ada@example.com, and my PIN is 4821x9."
//   model   login({ user: "ada@example.com", password: "4821x9" })
//
// 1. Every text is visited with the role that its key gives it: here, `password` (map-texts.ts).
// 2. A scanner finds spans: by that role, by shape (detect/), or because the value is a known key.
// 3. A value that was found once is hidden everywhere, so the PIN goes from the prose too (hide-values.ts).
// 4. A recording gets a numbered placeholder for each value, which a replay can fill in again
//    (redact-exchanges.ts): "I am [REDACTED_EMAIL_1], and my PIN is [REDACTED_SECRET_1]."
//    People are shown masks: "I am [REDACTED_EMAIL], and my PIN is [REDACTED]."
import { isOrdinary } from '../base/secret-names.ts';
import type { CassetteSettings } from '../types/contract.ts';
import type { Environment } from '../types/environment.ts';
import { outsideMedia } from './detect/find-media.ts';
import { findEmails, findPhones } from './detect/find-personal-data.ts';
import { findSecrets } from './detect/find-secrets.ts';
import { createValueFinder } from './detect/known-secret.ts';
import { createPatternFinder } from './detect/user-patterns.ts';
import { maskValues, type Scanner } from './hide-values.ts';
import { mapTexts } from './map-texts.ts';
import type { HiddenKind, Span } from './spans.ts';
import { secretsInVariables } from './variable-secrets.ts';

/** Given to agents for a missing key. It counts as a secret, so it matches the recorded key. */
export const DUMMY_KEY = 'agentspec-placeholder-key';

export interface Redactor {
  /** A short or ordinary value, such as `ollama`, is passed over: hiding it would shred text. */
  addSecret(value: string): void;
  /** The same, for a value that a key variable holds. */
  addKey: (value: string) => void;
  /** Whether a value is surely a key: a key variable holds it, or it has a well-known shape. */
  isKey: (value: string) => boolean;
  /** Text that is fit to be shown. */
  mask(text: string): string;
  maskJson<T>(value: T): T;
  /** Masks the values that `walk` picks, as one. It may be called twice. */
  maskWithin<T>(walk: (mask: <Value>(value: Value) => Value) => T): T;
  createScanner(): Scanner;
}

/** One for a run. It learns the values of the variables that are named like keys. */
export function createRedactor(
  { redact }: Pick<CassetteSettings, 'redact'>,
  env: Environment,
): Redactor {
  const secrets = new Map([[DUMMY_KEY, createValueFinder(DUMMY_KEY)]]);
  const keys = new Set([DUMMY_KEY]);
  const hidesEmails = redact.includes('emails');
  const hidesPhones = redact.includes('phones');

  function addSecret(value: string): void {
    const secret = value.trim();
    if (secrets.has(secret) || isOrdinary(secret)) return;
    secrets.set(secret, createValueFinder(secret));
  }

  function addKey(value: string): void {
    addSecret(value);
    if (secrets.has(value.trim())) keys.add(value.trim());
  }

  function createScanner(): Scanner {
    const finders = redact
      .filter((rule) => typeof rule !== 'string')
      .map((pattern) => createPatternFinder(pattern, 'value' as const, 'cassettes.redact'));
    return {
      prime: (texts) => finders.forEach((finder) => finder.prime(texts)),
      find(text, role): Span<HiddenKind>[] {
        if (role === 'secret' || (role === 'phone' && hidesPhones)) {
          return [{ start: 0, end: text.length, kind: role }];
        }
        const known = [...secrets.values()].flatMap((findValue) => findValue(text));
        if (role === 'sealed') return known;
        let spans: Span<HiddenKind>[] = findSecrets(text);
        if (hidesEmails) spans = spans.concat(findEmails(text));
        if (hidesPhones) spans = spans.concat(findPhones(text));
        for (const finder of finders) spans = spans.concat(finder.find(text));
        return [...known, ...outsideMedia(text, spans)];
      },
    };
  }

  const maskWithin: Redactor['maskWithin'] = (walk) =>
    maskValues((map) => walk((value) => mapTexts(value, map)), createScanner());
  const maskJson = <T>(value: T): T => maskWithin((mask) => mask(value));

  secretsInVariables(env).forEach(addKey);
  const isKey = (value: string): boolean => keys.has(value) || findSecrets(value).length > 0;
  return { addSecret, addKey, isKey, mask: maskJson, maskJson, maskWithin, createScanner };
}
