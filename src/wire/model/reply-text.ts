import { parseJson } from '../../base/json.ts';
import type { ModelReply } from '../../types/exchange.ts';

/**
 * How chat templates mark reasoning that a server left in the text: its start, and its end. A
 * template may put the start into the prompt, so that the text holds only the end.
 */
const TEMPLATE_MARKS: [RegExp, RegExp][] = [
  // DeepSeek, Qwen, GLM and many more; with a prefix or suffix, Seed, MiniMax and LongCat.
  [/<(?:\w+[:_])?think(?::\w+)?>/, /<\/(?:\w+[:_])?think(?::\w+)?>/],
  [/<thought>/, /<\/thought>/], // EXAONE, Gemini through Chat Completions
  [/◁think▷/, /◁\/think▷/], // Kimi
  [/\[THINK\]/, /\[\/THINK\]/], // Mistral
  [/<\|channel>thought/, /<channel\|>/], // Gemma
  [/<\|START_THINKING\|>/, /<\|END_THINKING\|>/], // Cohere
  [/<\|begin_of_thought\|>/, /<\|end_of_thought\|>/], // OpenThinker
  [/<\|inner_prefix\|>/, /<\|inner_suffix\|>/], // Apertus
  [/Here are my reasoning steps:/, /\[BEGIN FINAL RESPONSE\]/], // Apriel
  [/(?:<\|start\|>assistant)?<\|channel\|>analysis/, /<\|channel\|>final[^]{0,40}?<\|message\|>/], // gpt-oss
];

/** These could be an answer's own words, so they count only as a pair that opens the text. */
const WORDED_MARKS: [RegExp, RegExp][] = [
  [/<thinking>/, /<\/thinking>|$/], // Nova, Claude
  [/<reasoning>/, /<\/reasoning>|$/], // gpt-oss on Bedrock
  [/Here(?: is|'s) my thought process:/, /Here(?: is|'s) my response:/], // Granite
  [/analysis/, /assistantfinal/], // gpt-oss, with its special tokens dropped
];

const ANSWER_MARKS =
  /<\|(?:(?:START|END)_(?:RESPONSE|TEXT)|(?:begin|end)_of_solution|return|end)\|>|\[END FINAL RESPONSE\]/g;

const OPENING_BLOCK = new RegExp(
  `^\\s*(?:${[
    // It has no end when the model ran out of tokens while thinking.
    ...TEMPLATE_MARKS.map(([start, end]) => `${start.source}[^]*?(?:${end.source}|$)`),
    ...WORDED_MARKS.map(([start, end]) => `${start.source}[^]*?(?:${end.source})`),
  ].join('|')})`,
);
const ANY_START = new RegExp(TEMPLATE_MARKS.map(([start]) => start.source).join('|'), 'g');
const ANY_END = new RegExp(TEMPLATE_MARKS.map(([, end]) => end.source).join('|'), 'g');

/** What the user would see: text and refusals, and no reasoning. */
export function replyText(reply: ModelReply): string {
  return withoutReasoning(
    reply.parts
      .map((part) => (part.type === 'text' || part.type === 'refusal' ? part.text : ''))
      .join(''),
  );
}

/** A mark that an answer only speaks of, in a sentence, in code or in JSON, stays. */
export function withoutReasoning(text: string): string {
  let rest = text;
  for (let length = reasoningLength(rest); length > 0; length = reasoningLength(rest)) {
    rest = rest.slice(length).trimStart();
  }
  if (rest === text) return text;
  const answer = rest.replace(ANSWER_MARKS, '');
  return answer === rest ? rest : answer.trim();
}

export function holdsEndOfReasoning(text: string): boolean {
  return text.search(ANY_END) !== -1;
}

function reasoningLength(text: string): number {
  const [block] = OPENING_BLOCK.exec(text) ?? [];
  if (block !== undefined) return block.length;
  const [end] = text.matchAll(ANY_END);
  if (!end || parseJson(text) !== undefined) return 0;
  const before = text.slice(0, end.index);
  const after = text.slice(end.index + end[0].length);
  const isQuoted = /["'`]/.test(before.at(-1) ?? '') && after.startsWith(before.slice(-1));
  const isInCode =
    before.split('```').length % 2 === 0 || (/ `[^`\n]+$/.test(before) && /^[^`\n]+`/.test(after));
  const isInSentence = /\p{L} $/u.test(before) && /^(?: \p{Ll}|[.,;)])/u.test(after);
  return isQuoted || isInCode || isInSentence || before.search(ANY_START) !== -1
    ? 0
    : text.length - after.length;
}

/** Whether a provider's word for the end of a reply means that the model had not finished. */
export function isCutOff(reason: ModelReply['finishReason'] | undefined): boolean {
  return /^(?:(?:model_)?length|max_(?:output_)?tokens|model_context_window_exceeded|incomplete|budget_exceeded|content[-_]filter(?:ed)?|refusal)$/i.test(
    String(reason),
  );
}
