import { rememberLong } from '../../base/remember.ts';
import {
  isOrdinary,
  isPhrase,
  isSecretField,
  isSecretName,
  TOKEN_CHARACTERS,
} from '../../base/secret-names.ts';
import { notAfter, patternSpans, type Span } from '../spans.ts';

// Every pattern here is linear: a repeat is bounded, or can start only once in a run of its characters.
const KEY_SHAPES = [
  /sk-[\w-]{16,}/, // OpenAI, Anthropic and most compatible providers
  /[sr]k_(?:live|test)_\w{16,}/, // Stripe
  /(?:gsk_|xai-|hf_|r8_|pplx-|csk-|npm_|whsec_)[A-Za-z\d]{24,}/,
  /(?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}/, // Slack
  /AIza[\w-]{35,}/, // Google
  /ya29\.[\w-]{20,}/,
  /A[KS]IA[A-Z\d]{16}(?![\w+/])/, // AWS
  /eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/, // JSON Web Token
];
const KEY = new RegExp(
  `${notAfter(String.raw`\w-`)}(?:${KEY_SHAPES.map(({ source }) => source).join('|')})`,
  'g',
);
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g;
const BEARER = /(bearer {1,4})([\w~+/.-]{5,}[\w~+/-]=*)/gi;
/** In the `authorization` header of a call to AWS, and in botocore's log. */
const AWS_SIGNATURE = /(, ?Signature=|\] Signature:\r?\n)([\da-f]{64})/g;
const URL_PASSWORD = /(:\/\/[\w.%-]{0,64}:)([^\s/@"'\\]{1,256})(?=@)/g;

const FIELD =
  /(?:pass(?:word|wd|phrase)|secret|authorization|cookie|key|token)(\\{0,7}["'])?( {0,3}[:=] {0,3})(\\{0,7}["'])?/gi;
const BARE_VALUE = new RegExp(`((?:Basic|Bearer|Token) )?([${TOKEN_CHARACTERS}]*)`, 'y');
const LONGEST_NAME = 32;
/** A passphrase is a few nouns, where a sentence has such words. */
const SENTENCE_WORD = /\b(?:the|to|a|an|you|your|them|and|of|it|be)\b/i;

/** Most text has no match of any, and one search costs less than six. */
const ANY_SIGN = new RegExp(
  [KEY, PRIVATE_KEY, BEARER, AWS_SIGNATURE, URL_PASSWORD, FIELD]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** Keys and tokens that can be told by their shape, or by the name that they stand under. */
export const findSecrets = rememberLong((text): Span<'secret'>[] => {
  if (!ANY_SIGN.test(text)) return [];
  return [
    ...patternSpans(text, KEY, 'secret' as const),
    ...patternSpans(text, PRIVATE_KEY, 'secret' as const),
    ...findAfterLead(text, BEARER, (token) => /[^A-Za-z]|[a-z][A-Z]|.{20}/.test(token)),
    ...findAfterLead(text, AWS_SIGNATURE, () => true),
    ...findAfterLead(text, URL_PASSWORD, () => true),
    ...findFieldValues(text),
  ];
});

/** The second group of each match; the first only shows that it is a secret. */
function findAfterLead(
  text: string,
  pattern: RegExp,
  accept: (value: string) => boolean,
): Span<'secret'>[] {
  return [...text.matchAll(pattern)].flatMap(({ index, 1: lead = '', 2: value = '' }) => {
    const start = index + lead.length;
    return accept(value) ? [{ start, end: start + value.length, kind: 'secret' as const }] : [];
  });
}

/** In JSON held in a string, however often quoted, and in Python's dicts, queries and headers. */
function findFieldValues(text: string): Span<'secret'>[] {
  const spans: Span<'secret'>[] = [];
  FIELD.lastIndex = 0;
  for (let match = FIELD.exec(text); match !== null; match = FIELD.exec(text)) {
    const [whole, nameQuote = '', separator = '', quote = ''] = match;
    const after = match.index + whole.length;
    const nameEnd = after - quote.length - separator.length - nameQuote.length;
    const name = text.slice(Math.max(0, nameEnd - LONGEST_NAME), nameEnd);
    if (!isSecretName(name)) continue;

    const [start, end] = quote ? quotedValue(text, after, quote) : bareValue(text, after);
    const value = text.slice(start, end);
    const isData = quote
      ? nameQuote !== '' || !quotesSentence(name, separator, value)
      : start > after ||
        // It may be prose or code: "password: forgotten", "token = parser.next".
        ((separator === '=' || looksGenerated(value, nameQuote)) &&
          !isExpression(name, value, text.charAt(end)));
    if (isData && isSecretField(name, value)) spans.push({ start, end, kind: 'secret' });
    if (!quote) FIELD.lastIndex = end;
  }
  return spans;
}

/** `If they lost their password: "send them to the reset page"` */
function quotesSentence(before: string, separator: string, value: string): boolean {
  const inProse = separator.includes(':') && /[a-z] [a-z]+$/i.test(before);
  return inProse && isPhrase(value) && value.split(' ').length > 3 && SENTENCE_WORD.test(value);
}

/** `password=password`, `password=getpass()`, `api_key=os.environ[…]` */
function isExpression(name: string, value: string, next: string): boolean {
  if (!/^[a-z_.]+$/i.test(value)) return false;
  const isVariable = name.endsWith(value) || /^(?:self|this|process\.env)\./.test(value);
  return isVariable || next === '(' || next === '[';
}

/** After a quoted name, a bare value is a JSON number, however short. */
function looksGenerated(value: string, nameQuote: string): boolean {
  return /\d/.test(value) && (nameQuote !== '' || !isOrdinary(value));
}

function bareValue(text: string, at: number): [number, number] {
  BARE_VALUE.lastIndex = at;
  const [, scheme = '', value = ''] = BARE_VALUE.exec(text) ?? [];
  const start = at + scheme.length;
  return [start, start + value.length - (value.endsWith('.') ? 1 : 0)];
}

/** `opening` is a quote with the backslashes of its depth of quoting. Empty if it never closes. */
function quotedValue(text: string, start: number, opening: string): [number, number] {
  const depth = opening.length - 1;
  const quote = opening.charAt(depth);
  for (let at = text.indexOf(quote, start); at !== -1; at = text.indexOf(quote, at + 1)) {
    let slashes = 0;
    while (text[at - slashes - 1] === '\\') slashes++;
    if (slashes < depth) break;
    if (slashes % (2 * depth + 2) === depth) return [start, at - depth];
  }
  return [start, start];
}
