// What stands before a service, or is served in its place, often answers with status 200.
import { isObject, parseJson } from '../../base/json.ts';

const SIGN_IN_OR_ERROR =
  /\b(?:(?:log|sign)[ -]?[io]n|single sign|error|unauthori[sz]ed|forbidden|denied|not found|unavailable|maintenance|bad gateway|just a moment|attention required|redirecting|[45]\d\d)\b/i;
const HEAD_LENGTH = 65_536;

/** A whole document. Flask and Express call any text `text/html`, so the type alone says little. */
function isPage(text: string): boolean {
  return /^\s*(?:(?:<!--[^>]*-->|<\?xml[^>]*>)\s*)*<(?:!doctype html|html|head)\b/i.test(text);
}

export function isSignInOrErrorPage(text: string, contentType: string): boolean {
  if (!contentType.includes('html') || !isPage(text)) return false;
  const head = text.slice(0, HEAD_LENGTH);
  const headings = [...head.matchAll(/<(?:title|h1)\b[^<>]*>([^<]*)/gi)];
  return (
    headings.some(([, words = '']) => SIGN_IN_OR_ERROR.test(words)) ||
    /type=["']?password|http-equiv=["']?refresh/i.test(head)
  );
}

/** What a reply seems to be, where an agent might mean it as its answer all the same. */
export function doubtfulReply(text: string): string | undefined {
  if (isPage(text)) return 'a whole HTML page';
  const json = /^\s*\{/.test(text) ? parseJson(text) : undefined;
  return isObject(json) && json.error ? 'JSON with an error' : undefined;
}
