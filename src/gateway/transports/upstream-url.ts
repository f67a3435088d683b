import { unescape } from 'node:querystring';

/** Where a request for `path` and `search` below a mount goes; null if that is not below `base`. */
export function upstreamUrl(base: URL, path: string, search: string): URL | null {
  // Checked decoded, since some servers decode `..%2f` before they resolve it.
  if (/(^|[/\\])\.\.($|[/\\;])/.test(unescape(path))) return null;
  const url = new URL(base);
  url.pathname = joinPaths(base.pathname.replace(/\/+$/, ''), path);
  url.search = [base.search.slice(1), search].filter(Boolean).join('&');
  return url;
}

/** Anthropic's SDK adds `/v1` to its base URL, and Vercel's expects it to be there already. */
function joinPaths(basePath: string, path: string): string {
  if (basePath === '' && /^\/messages($|\/)/.test(path)) return `/v1${path}`;
  if (/^\/v1\/messages($|\/)/.test(path)) return basePath.replace(/\/v1$/, '') + path;
  return basePath + path;
}
