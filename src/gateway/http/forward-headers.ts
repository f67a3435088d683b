/** Says which trial a call is for, where one process serves several. */
export const TRIAL_HEADER = 'x-agentspec-trial';

/** They describe one connection (RFC 9110, 7.6.1), or a length that the next one works out anew. */
const HOP_BY_HOP = [
  'connection',
  'content-length',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
];

/** `accept-encoding` is left to our `fetch`, which asks only for what it can decode. */
export function headersForProvider(headers: Headers): Headers {
  return without(headers, ['host', 'expect', 'accept-encoding', TRIAL_HEADER]);
}

/** `fetch` has decoded the body, yet still reports its encoding. */
export function headersForAgent(headers: Headers): Headers {
  return without(headers, ['content-encoding', 'alt-svc']);
}

function without(headers: Headers, names: string[]): Headers {
  const named =
    headers
      .get('connection')
      ?.toLowerCase()
      .split(/\s*,\s*/) ?? [];
  const dropped = new Set([...HOP_BY_HOP, ...named, ...names]);
  return new Headers([...headers].filter(([name]) => !dropped.has(name)));
}
