import type { Answer, Call, Exchange, Part } from '../types/exchange.ts';
import { mapFields } from '../wire/fields.ts';
import { mapBody } from '../wire/http/body.ts';
import { mapPartValues } from '../wire/model/protocol.ts';
import type { ValueMapper } from '../wire/protocol.ts';
import { protocolOf } from '../wire/protocols.ts';
import { mapTexts, type TextMapper } from './map-texts.ts';

// These map what people and models wrote, and leave the words that give an exchange its shape: a
// pattern such as /user/ must not turn a role into a placeholder.

export function mapExchange(exchange: Exchange, map: TextMapper): Exchange {
  return {
    ...exchange,
    call: mapCall(exchange.call, map),
    answer: mapAnswer(exchange.answer, map),
  };
}

export function mapCall(call: Call, map: TextMapper): Call {
  return protocolOf(call).mapValues(call, (value) => mapTexts(value, map));
}

export function mapAnswer(answer: Answer, map: TextMapper): Answer {
  return mapAnswerValues(answer, (value) => mapTexts(value, map));
}

export function mapPart(part: Part, map: TextMapper): Part {
  return mapPartValues(part, (value) => mapTexts(value, map));
}

export function mapAnswerValues(answer: Answer, map: ValueMapper): Answer {
  switch (answer.kind) {
    case 'reply': {
      const parts = answer.reply.parts.map((part) => mapPartValues(part, map));
      return { ...answer, reply: { ...mapFields(answer.reply, ['extra'], map), parts } };
    }
    case 'http':
      return { ...mapFields(answer, ['headers'], map), body: mapBody(answer.body, map) };
    case 'unanswered':
      return answer;
  }
}

/** The distinct texts that `walk` comes across. */
export function collectTexts(walk: (map: TextMapper) => unknown): string[] {
  const texts = new Set<string>();
  walk((text, role) => {
    if (role !== 'sealed') texts.add(text);
    return text;
  });
  return [...texts];
}
