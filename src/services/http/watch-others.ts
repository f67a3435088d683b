import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ClientRequest } from 'node:http';

/**
 * Tells of the requests that cannot be caught: those of the `undici` package, of `WebSocket`, and of a
 * client that brings its own socket, as `ws` does. They cannot be stopped from here. Gives the undo.
 */
export function watchOtherClients(onRequest: (url: URL) => void): () => void {
  const tell = (url: string): void => {
    if (URL.canParse(url)) onRequest(new URL(url));
  };
  const listeners = Object.entries({
    'undici:request:create'(message: unknown) {
      const { origin, path } = (message as { request: { origin: unknown; path: string } }).request;
      tell(String(origin).replace(/\/$/, '') + path);
    },
    'http.client.request.start'(message: unknown) {
      const { request } = message as { request: ClientRequest & { agent?: unknown } };
      if (request.agent) return;
      tell(`${request.protocol}//${String(request.getHeader('host'))}${request.path}`);
    },
  });
  for (const [channel, listener] of listeners) subscribe(channel, listener);
  return () => listeners.forEach(([channel, listener]) => unsubscribe(channel, listener));
}
