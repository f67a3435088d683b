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

export interface Talk {
  args: unknown;
  text: string;
  tokens: number;
}

export const json = (body: unknown): Sent => ({
  type: 'application/json',
  body: JSON.stringify(body),
});
