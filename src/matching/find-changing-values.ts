import { rememberLong } from '../base/remember.ts';
import { notAfter, patternSpans, type Span } from '../redaction/spans.ts';

const MONTH = String.raw`(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?`;
const WEEKDAY = '(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?';
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const ZONE = String.raw`(?:Z| ?(?:UTC|GMT)(?:[+-]\d\d?:?(?:\d\d)?)?| ?[+-]\d\d:?\d\d| (?:[A-Z]{1,2}[SD]T|CET)\b)(?: \([A-Za-z ]{1,40} Time\))?`;
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:\s?[AaPp][Mm]\b)?(?:${ZONE})?`;
const CALENDAR_DAY = [
  String.raw`\d{4}-(?:0\d|1[0-2])-[0-3]\d`,
  String.raw`\d{4}/\d\d?/\d\d?`,
  String.raw`\d\d?/\d\d?/\d{4}`,
  String.raw`\d\d?\.\d\d?\.(?:19|20)\d\d`,
  String.raw`\d{4}年\d\d?月\d\d?日(?: ?(?:星期|周)[一二三四五六日天])?`,
  String.raw`${MONTH} {1,2}${DAY}(?:,?| ${TIME}) \d{4}`,
  String.raw`${DAY} (?:of )?${MONTH},? \d{4}`,
].join('|');
const DATE = String.raw`(?:${WEEKDAY},? )?(?:${CALENDAR_DAY})(?: \(${WEEKDAY}\))?`;
const THEN_TIME = `(?:T|,? | at )${TIME}`;
/** Unix time from 2017 to 2033, in seconds or milliseconds. */
const EPOCH = String.raw`1[5-9]\d{8}(?:\d{3}|\.\d{1,9})?`;

const standingAlone = (source: string): RegExp =>
  new RegExp(String.raw`${notAfter('A-Za-z0-9')}(?:${source})(?!\d)`, 'g');

const DATES = standingAlone(`${DATE}(?:${THEN_TIME})?|${TIME}`);
const TIMESTAMPS = standingAlone(`${DATE}${THEN_TIME}|${EPOCH}`);
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** Days, times of day, and the two together. */
export const findDates = rememberLong((text) => patternSpans(text, DATES, 'date' as const));

/** Moments only: a day with no time is more often what the conversation is about. */
export function findTimestamps(text: string): Span<'date'>[] {
  return patternSpans(text, TIMESTAMPS, 'date');
}

export const findUuids = rememberLong((text) => patternSpans(text, UUID, 'uuid' as const));
