import type { Fetch } from '../../../src/types/environment.ts';

export const EMAIL = 'ana@example.com';
export const QUESTION = `Refund ${EMAIL}`;
export const ANSWER = `Refunded ${EMAIL}.`;
/** A stream's pieces, cut inside the address. */
export const inPieces = (text: string) => text.split(/(?=ample)/);
export const SCHEMA = { type: 'object', properties: { to: { type: 'string' } } };

export interface Sent {
  type: string;
  body: string | Buffer;
}

/** One API: an agent on its real SDK, and a provider written from its reference. */
export interface Client {
  /** Asks QUESTION, answers the call to `refund` with `{ ok: true }`, and gives what it read. */
  talk(fetch: Fetch, url: string, streamed: boolean): Promise<Talk>;
  /** A call to `refund`, and then ANSWER. Each uses 30 tokens in and 7 out. */
  reply(step: number, streamed: boolean): Sent;
  /** The first reply's stream, without its end, and with an error in its place if one is given. */
  broken(error?: string): Sent;
}

interface Talk {
  args: unknown;
  text: string;
  tokens: number;
}

export const json = (body: unknown): Sent => ({
  type: 'application/json',
  body: JSON.stringify(body),
});

/** The provider's half of a client whose streams are lines of text. */
export function textProvider(
  whole: (step: number) => object,
  events: (step: number) => object[],
  errorEvent: (message: string) => object,
  type = 'text/event-stream',
) {
  const line = (text: string) => (type.endsWith('ndjson') ? `${text}\n` : `data: ${text}\n\n`);
  const stream = (all: object[]) => ({
    type,
    body: all.map((event) => line(JSON.stringify(event))).join(''),
  });
  return {
    reply: (step: number, streamed: boolean) =>
      streamed ? stream(events(step)) : json(whole(step)),
    broken: (error?: string) =>
      stream([...events(0).slice(0, -1), ...(error ? [errorEvent(error)] : [])]),
  };
}
