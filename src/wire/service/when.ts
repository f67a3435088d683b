import * as z from 'zod';
import { expecting } from '../../base/value-schemas.ts';
import type { ServiceRequest, When } from '../../types/service.ts';
import { isMcpCall, TOOL_CALL } from './mcp.ts';

const WRITTEN =
  /^(?:(GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE|QUERY|\*)(?: +([/*]\S*))?|([/*]\S*))$/i;

const TOOL_NAME = /^[\w*][\w.*-]*$/;
const EITHER = new RegExp(`${WRITTEN.source}|${TOOL_NAME.source}`, 'i');

export function whenSchema(): z.ZodType<When, string> {
  const expected = "a method and a path, such as 'POST /refunds*', or an MCP tool's name";
  return expecting(expected, z.string().regex(EITHER)).transform((text) => {
    if (!WRITTEN.test(text)) return { method: TOOL_CALL, path: text };
    const [, method = '*', path, alone] = WRITTEN.exec(text) ?? [];
    return { method: method === '*' ? null : method.toUpperCase(), path: path ?? alone ?? '*' };
  });
}

export function spellWhen({ method, path }: When): string {
  return method === null || method === TOOL_CALL ? path : `${method} ${path}`;
}

/**
 * The query counts only if the pattern has one. A path may be written with or without that of the
 * service's `url`, and with or without a last slash, so that a ban does not miss on a technicality.
 */
export function fitsWhen(
  when: When,
  { method, path, basePath = '' }: Pick<ServiceRequest, 'method' | 'path' | 'basePath'>,
): boolean {
  if (isMcpCall({ path })) return method === TOOL_CALL && fitsTool(when, path);
  if (when.method !== null && when.method !== method) return false;
  const asked = when.path.includes('?') ? path : path.replace(/\?.*/s, '');
  const forms = [asked, asked.endsWith('/') ? asked.slice(0, -1) : `${asked}/`];
  return forms.some((form) => fitsStars(when.path, form) || fitsStars(when.path, basePath + form));
}

/** A tool may be called `get` or `delete`, which is read as a method alone. */
function fitsTool({ method, path }: When, name: string): boolean {
  if (method === null || method === TOOL_CALL) return fitsStars(path, name.replace(/\?.*/s, ''));
  return path === '*' && method === name.toUpperCase();
}

/** Why the pattern could never fit a call to such a service; null if it could. */
export function whyNeverFits({ method, path }: When, isMcp: boolean): string | null {
  if (isMcp) return path.startsWith('/') ? "this is an MCP server, so give a tool's name" : null;
  return method === TOOL_CALL ? "expected a method and a path, such as 'POST /refunds*'" : null;
}

function fitsStars(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}
