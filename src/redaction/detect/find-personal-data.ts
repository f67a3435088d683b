import { notAfter, patternSpans, type Span } from '../spans.ts';

const EMAIL = new RegExp(
  String.raw`${notAfter(String.raw`\w.%+\\-`)}[\w.%+-]{1,64}@(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}`,
  'g',
);
/** `logo@2x.png` */
const IMAGE_NAME = /\.(?:png|jpe?g|gif|svg|webp)$/i;

// A bare run of digits is as likely an order number, so a phone number must be written like one.
const PHONE_SHAPES = [
  /\+[1-9](?:[ .-]?\(?\d\)?){7,14}/, // +44 20 7946 0958
  /(?:1[ .-])?\(\d{2,5}\)[ .-]?\d{3,4}[ .-]?\d{4}/, // (415) 555-0132
  /(?:1[ .-])?\d{3}(?<gap>[ .-])\d{3}\k<gap>\d{4}/, // 415-555-0132
  /0\d{1,3}[ -]\d{3,4}[ -]\d{4}/, // 020 7946 0958
  /0\d{2,4}[ -]\d{6,8}/, // 010-12345678
  /0\d(?:[ .]\d\d){4}/, // 01 23 45 67 89
  /1[3-9]\d[ -]\d{4}[ -]\d{4}/, // 138 0013 8000
  /(?<=(?:phone|\btel|mobile|\bcell|\bfax|电话|手机)(?:[ _]?number|号码?)?(?: is| at|是)?[\\"':：=. ]{0,8})\d{7,15}/,
];
const PHONE = new RegExp(
  String.raw`(?=[+(\d])${notAfter(String.raw`\w.#$€£¥/+-`)}(?:${PHONE_SHAPES.map(({ source }) => source).join('|')})(?![\w%]|[.-]\d)`,
  'gi',
);
/** `+1234567.89` */
const AMOUNT = /^\+\d+\.\d+$/;

export function findEmails(text: string): Span<'email'>[] {
  if (!text.includes('@')) return [];
  return patternSpans(text, EMAIL, 'email', (match) => !IMAGE_NAME.test(match));
}

export function findPhones(text: string): Span<'phone'>[] {
  return patternSpans(text, PHONE, 'phone', (match) => !AMOUNT.test(match));
}

/** Whether a field's name says that its digits are a phone number. */
export function isPhoneField(name: string, value: string): boolean {
  return (
    /^\+?[\d ().-]{7,20}$/.test(value) && /(?:phone|mobile|^tel|^fax)(?:_?number)?$/i.test(name)
  );
}
