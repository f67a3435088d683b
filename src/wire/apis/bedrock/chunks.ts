// InvokeModel streams a model family's own events, each as base64 in a binary frame.
import { lookUp } from '../../../base/collections.ts';
import { isObject } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { asExactText, parseExactly } from '../../exact-numbers.ts';
import { fieldAt, textOf } from '../../fields.ts';
import { writeFrames } from './frames.ts';

/** Where Llama, Mistral, Titan, Cohere and those in OpenAI's shape put a piece of their answer. */
const PIECE =
  /^(?:generation|text|outputText|completion|content|reasoning(?:_content)?|arguments)$/;

/** Its text, where that is not JSON. */
export function chunkIn({ chunk }: JsonObject): JsonValue {
  const text = Buffer.from(textOf(fieldAt(chunk, 'bytes')), 'base64').toString();
  const json = parseExactly(text);
  return isObject(json) ? json : text;
}

export function writeChunks(chunks: readonly JsonValue[]): Uint8Array {
  return writeFrames(
    chunks.map((chunk) => ({
      chunk: { bytes: Buffer.from(asExactText(chunk)).toString('base64') },
    })),
  );
}

/**
 * The chunks of a family that no codec reads, in a form that can be redacted. A secret comes a few
 * letters at a time, so the first piece of each text takes all of it, and the others are left empty.
 */
export function withWholeTexts(frames: readonly JsonObject[]): JsonValue[] {
  const firsts = new Map<string, JsonObject>();
  function gather(value: JsonValue, above: string): void {
    if (Array.isArray(value)) value.forEach((item, at) => gather(item, `${above}[${at}]`));
    if (!isObject(value)) return;
    const place = above + JSON.stringify([value.index, value.event_type]);
    for (const [key, item] of Object.entries(value)) {
      if (typeof item !== 'string' || !PIECE.test(key)) gather(item, `${place}.${key}`);
      else if (item !== '') {
        const first: JsonObject = lookUp(firsts, `${place}.${key}`, (): JsonObject => value);
        if (first !== value) [first[key], value[key]] = [textOf(first[key]) + item, ''];
      }
    }
  }
  const chunks = frames.map(chunkIn);
  for (const chunk of chunks) gather(chunk, '');
  return chunks;
}
