import type { ModelReply } from '../../types/exchange.ts';

// Only at the start, where models put it: later in an answer, the tag is something the user sees.
// It has no end when the model ran out of tokens while thinking.
const THINKING = /^(?:\s*<think>[^]*?(?:<\/think>\s*|$))+/;

/** What the user would see: text and refusals, and no reasoning. */
export function replyText(reply: ModelReply): string {
  return reply.parts
    .map((part) => (part.type === 'text' || part.type === 'refusal' ? part.text : ''))
    .join('')
    .replace(THINKING, '');
}
