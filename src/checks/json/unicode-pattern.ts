const PYTHON_ANCHORS: Record<string, string> = { '\\A': '^', '\\Z': '$', '\\z': '$' };
const TOKEN = /\\[pPu]\{[^}]*\}|\\[^]|\[(?:\\[^]|[^\]\\])*\]|\{\d*,\d*\}|\{\d+\}|\(\?P<|[{}\]]/g;

/**
 * A schema's pattern as the `u` flag, which the validator sets, wants it written. Zod and Pydantic
 * export what that flag refuses and other engines take: `\-`, `[\w-.]`, a lone `{`, `(?P<name>`.
 */
export function unicodePattern(source: string): string {
  try {
    new RegExp(source, 'u');
    return source;
  } catch {
    return source.replace(TOKEN, rewriteToken);
  }
}

function rewriteToken(token: string): string {
  if (token.length === 1) return `\\${token}`;
  if (token === '(?P<') return '(?<';
  if (token.startsWith('{')) return token.replace('{,', '{0,');
  if (!token.startsWith('[')) return PYTHON_ANCHORS[token] ?? rewriteEscape(token);
  // Beside a class such as \w, a hyphen makes no range.
  return token.replace(/\\[dsw]-?|-(?=\\[dsw])|\\[^]/gi, (part) =>
    /^\\[^dsw]/i.test(part) ? rewriteEscape(part) : part.replace('-', '\\-'),
  );
}

/** A backslash before anything but a letter or digit stands for that character. */
function rewriteEscape(escape: string): string {
  return /^\\[^a-z\d]$/i.test(escape) ? `\\u{${escape.charCodeAt(1).toString(16)}}` : escape;
}
