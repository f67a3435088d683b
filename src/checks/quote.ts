import { clip } from '../base/format.ts';

const LENGTH = 240;
const LEAD_IN = 80;

/**
 * The part of a text round `at`. A word that the cut would split is dropped whole, since half a
 * secret is no longer recognised when the report is redacted.
 */
export function excerpt(text: string, at = 0): string {
  const start = text.length <= LENGTH ? 0 : Math.max(0, at - LEAD_IN);
  const rest = text.slice(start, start + LENGTH + 1);
  const shown = rest.length > LENGTH ? clip(rest, LENGTH).replace(/[\w+/=.@~-]+…$/, '…') : rest;
  return start === 0 ? shown : shown.replace(/^[\w+/=.@~\uDC00-\uDFFF-]*/, '…');
}

export function quote(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(excerpt(value));
  return value === undefined ? 'missing' : excerpt(JSON.stringify(value));
}

export function describeOutput(output: string, at = 0): string {
  return output.trim() === ''
    ? 'the output was empty'
    : `the output was ${JSON.stringify(excerpt(output, at))}`;
}

export function describeCalls(names: readonly string[]): string {
  return `the agent called ${names.length === 0 ? 'no tool' : excerpt(names.join(', '))}`;
}
