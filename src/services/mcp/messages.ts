import { InfrastructureError } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';
import { clip } from '../../base/format.ts';
import { isObject } from '../../base/json.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../wire/exact-numbers.ts';

/** A message goes into a cassette, and so into git. */
const MAX_MESSAGE_MIB = 10;
export const MAX_MESSAGE_BYTES = MAX_MESSAGE_MIB * MIB;

export const METHOD_NOT_FOUND = -32601;
export const INITIALIZED = 'notifications/initialized';
export const PROGRESS = 'notifications/progress';
/** With this, a client finds out which revisions a server speaks. */
export const PROBE = 'server/discover';

/** A JSON-RPC request, notification or response. */
export type Message = {
  id?: JsonValue;
  method?: string;
  params?: JsonObject;
  result?: JsonValue;
  error?: JsonValue;
};

export type Emit = (message: Message) => void;

export function fieldsOf(value: JsonValue | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** `from` names the sender and the channel, as the subject of a sentence. */
export function readMessage(text: string, from: string): Message {
  const value = parseExactly(text);
  if (Array.isArray(value) && fieldsOf(value[0]).jsonrpc === '2.0') {
    throw new InfrastructureError(
      `${from} holds a batch of messages, which MCP has dropped and which cannot be recorded. Send one message at a time.`,
    );
  }
  const { jsonrpc, ...message } = fieldsOf(value);
  const isCall = typeof message.method === 'string' && isObject(message.params ?? {});
  if (jsonrpc === '2.0' && (isCall || 'result' in message || 'error' in message)) return message;
  // Whole words only, since half a key could not be masked.
  const shown = clip(text.trim(), 200).replace(/\S*…$/, '…');
  throw new InfrastructureError(
    `${from} holds something that is no MCP message: ${shown}\nSend only JSON-RPC there, and write logs to standard error.`,
  );
}

export function tooLarge(from: string): InfrastructureError {
  return new InfrastructureError(
    `${from} holds a message over the limit of ${MAX_MESSAGE_MIB} MiB. Test with less data, or give the tool a stand-in under \`answers\`.`,
  );
}

/** Takes the text of a stdio channel, one message a line. Throws for junk. */
export function messageReader(from: string, take: Emit): (text: string) => void {
  let held = '';
  return (text) => {
    for (const [at, piece] of text.split('\n').entries()) {
      if (at > 0) {
        const line = held;
        held = '';
        if (line.trim() !== '') take(readMessage(line, from));
      }
      held += piece;
      if (held.length > MAX_MESSAGE_BYTES) throw tooLarge(from);
    }
  };
}

export function writeMessage(message: Message): string {
  return stringifyExactly({ jsonrpc: '2.0', ...message });
}
