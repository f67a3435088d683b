import { plural } from '../base/format.ts';
import { maskValues, type Scanner } from '../redaction/hide-values.ts';
import { mapTexts } from '../redaction/map-texts.ts';
import { maskOf } from '../redaction/placeholders.ts';
import { createRedactor } from '../redaction/redactor.ts';
import { patternSpans } from '../redaction/spans.ts';
import type { Pattern } from '../types/contract.ts';
import type { Environment } from '../types/environment.ts';

const CARD = /(?<![\w.-])(?:3[47]\d\d[ -]?\d{6}[ -]?\d{5}|[2-6]\d{3}(?:[ -]?\d{4}){3})(?![\w-])/g;
const IBAN = /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g;
const SOCIAL_SECURITY = /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g;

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
        ...patternSpans(text, CARD, 'value' as const, passesLuhn),
        ...patternSpans(text, IBAN, 'value' as const, passesMod97),
        ...patternSpans(text, SOCIAL_SECURITY, 'value' as const),
      ],
    };
    return maskValues((map) => mapTexts(value, map), scanner);
  };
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
  const iban = written.replaceAll(' ', '');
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
