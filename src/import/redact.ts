import { plural } from '../base/format.ts';
import { maskValues, type Scanner } from '../redaction/hide-values.ts';
import { mapTexts } from '../redaction/map-texts.ts';
import { maskOf } from '../redaction/placeholders.ts';
import { createRedactor } from '../redaction/redactor.ts';
import { patternSpans, type Span } from '../redaction/spans.ts';
import type { Pattern } from '../types/contract.ts';
import type { Environment } from '../types/environment.ts';

// No recording has to match these later, so they reach further than a cassette's detectors. Cards
// and IBANs are looked for at every place, since other digits or words may adjoin them.
const CARD =
  /(?<![a-z\d]|\d\.)(?=(3\d{3}[\p{Zs}.-]?\d{6}[\p{Zs}.-]?\d{4,5}|[2-6]\d{3}(?:[\p{Zs}.-]?\d{4}){3})(?![a-z\d]))/giu;
const IBAN_START = /\b[a-z]{2}\d\d(?=((?:\p{Zs}?[a-z\d]){11,30}))/giu;
const SOCIAL_SECURITY = /(?<![\w-])\d{3}([ -])\d\d\1\d{4}(?![\w-])/g;
/** With letters of any alphabet, or as it stands in a URL. */
const EMAIL =
  /(?<![\p{L}\d_.+-])[\p{L}\d_.+-]{1,64}(?:@|%40)(?:[\p{L}\d-]{1,63}\.){1,8}(?!png|jpe?g|gif|svg|webp)\p{L}{2,24}/gu;
/** As a person gives one away: "my password is hunter2", "cvv 123". It must hold a digit. */
const TOLD_SECRET =
  /(?=\S)(?<=\b(?:pass(?:word|code|phrase)|pin|cv[vc]2?|otp|(?:security|verification) code)(?: is| was)?[:= ]{1,3})(?=[^\s\d]{0,64}\d)\S{2,64}[^\s.,;]/gi;
/** Scripts with no spaces, whose words would be taken for a part of the address. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/gu;

export type Mask = <T>(value: T) => T;

/** Traces come from real users, so personal data is masked without being asked for. */
export function createMask(patterns: readonly Pattern[], env: Environment): Mask {
  const redactor = createRedactor({ redact: ['emails', 'phones', ...patterns] }, env);
  return (value) => {
    const usual = redactor.createScanner();
    const scanner: Scanner = {
      prime: (texts) => usual.prime(texts),
      find: (text, role) => [
        ...usual.find(text, role),
        ...findCards(text),
        ...findIbans(text),
        ...patternSpans(text, SOCIAL_SECURITY, 'value' as const),
        ...patternSpans(text, TOLD_SECRET, 'value' as const),
        ...(/@|%40/.test(text)
          ? patternSpans(
              text.replace(UNSPACED, (it) => ' '.repeat(it.length)),
              EMAIL,
              'email' as const,
            )
          : []),
      ],
    };
    return maskValues((map) => mapTexts(value, map), scanner);
  };
}

function findCards(text: string): Span<'value'>[] {
  return [...text.matchAll(CARD)].flatMap(({ 1: number = '', index: start }) =>
    passesLuhn(number) ? { start, end: start + number.length, kind: 'value' as const } : [],
  );
}

/** Only the check digits tell where one ends, if a word follows it. */
function findIbans(text: string): Span<'value'>[] {
  return [...text.matchAll(IBAN_START)].flatMap(({ 1: rest = '', index: start }) =>
    [...rest.matchAll(/\S+/g)]
      .map((group) => ({
        start,
        end: start + 4 + group.index + group[0].length,
        kind: 'value' as const,
      }))
      .filter(({ end }) => passesMod97(text.slice(start, end))),
  );
}

/** A card number's check digit (ISO/IEC 7812) tells it from most other long numbers. */
function passesLuhn(number: string): boolean {
  const digits = (number.match(/\d/g) ?? []).map(Number).reverse();
  const sum = digits.reduce(
    (total, digit, at) => total + (at % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)),
    0,
  );
  return sum % 10 === 0;
}

/** ISO 13616. */
function passesMod97(written: string): boolean {
  const iban = written.replace(/\s/g, '').toUpperCase();
  // Plain words after `ab12` would pass one time in 97.
  if (!/^[A-Z\d]{15,}$/.test(iban) || iban.replace(/\D/g, '').length < 10) return false;
  const digits = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) =>
    String(parseInt(letter, 36)),
  );
  return BigInt(digits) % 97n === 1n;
}

/** The masks in a text, as in `2 email addresses, 1 phone number`; empty if it has none. */
export function describeMasks(text: string): string {
  const kinds = [
    ['email', 'email address', 'email addresses'],
    ['phone', 'phone number', 'phone numbers'],
    ['secret', 'secret or private value', 'secrets or private values'],
  ] as const;
  return kinds
    .flatMap(([kind, one, many]) => {
      const count = text.split(maskOf(kind)).length - 1;
      return count > 0 ? plural(count, one, many) : [];
    })
    .join(', ');
}
