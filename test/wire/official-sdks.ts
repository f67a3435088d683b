import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { canonicalJson } from '../../src/base/json.ts';
import type { Api } from '../../src/types/exchange.ts';

/** What an agent reads from a reply. */
export interface Seen {
  text: string;
  calls: { id?: string; name: string; args: unknown }[];
  finish: unknown;
  usage: unknown;
  /** The rest of what the model said: other blocks, items, parts and choices. */
  others: unknown[];
}

type Respond = () => Promise<Response>;

// The SDKs' own requests are thrown away: `respond` gives each its response.
const OFFLINE = { apiKey: 'unused', baseURL: 'http://127.0.0.1:9', maxRetries: 0 };
const ASK = { model: 'model', messages: [{ role: 'user' as const, content: 'hi' }] };

/** Reads a response with the provider's SDK, and a stream with the SDK's stream helper. */
export function readWithSdk(api: Api, streamed: boolean, respond: Respond): Promise<Seen> {
  return READERS[api](streamed, respond);
}

const READERS: Record<Api, (streamed: boolean, fetch: Respond) => Promise<Seen>> = {
  async 'openai-chat'(streamed, fetch) {
    const { completions } = new OpenAI({ ...OFFLINE, fetch }).chat;
    return seenInChat(
      await (streamed ? completions.stream(ASK).finalChatCompletion() : completions.create(ASK)),
    );
  },

  async 'openai-responses'(streamed, fetch) {
    const { responses } = new OpenAI({ ...OFFLINE, fetch });
    const ask = { model: 'model', input: 'hi' };
    const reply: any = await (streamed
      ? responses.stream(ask).finalResponse()
      : responses.create(ask));
    const items = (keep: (type: string) => boolean) =>
      reply.output.filter((item: any) => keep(item.type));
    return {
      text: items((type) => type === 'message')
        .flatMap((item: any) => item.content.map((part: any) => part.text ?? part.refusal))
        .join(''),
      calls: items((type) => type === 'function_call').map((item: any) => ({
        id: item.call_id,
        name: item.name,
        args: parsed(item.arguments),
      })),
      finish: [reply.status, reply.incomplete_details ?? null],
      usage: reply.usage ?? null,
      others: lean(items((type) => type !== 'function_call')),
    };
  },

  async anthropic(streamed, fetch) {
    const { messages } = new Anthropic({ ...OFFLINE, fetch }).beta;
    const ask = { ...ASK, max_tokens: 100 };
    const reply: any = await (streamed
      ? messages.stream(ask).finalMessage()
      : messages.create(ask));
    return {
      text: reply.content.map((block: any) => (block.type === 'text' ? block.text : '')).join(''),
      calls: reply.content
        .filter((block: any) => block.type === 'tool_use')
        .map(({ id, name, input }: any) => ({ id, name, args: input })),
      finish: [reply.stop_reason, reply.stop_sequence ?? null],
      usage: reply.usage,
      others: lean(reply.content),
    };
  },

  async gemini(streamed, fetch) {
    const httpOptions = { baseUrl: OFFLINE.baseURL, fetch };
    const { models } = new GoogleGenAI({ apiKey: OFFLINE.apiKey, httpOptions });
    const ask = { model: 'model', contents: 'hi' };
    const chunks = streamed
      ? await Array.fromAsync(await models.generateContentStream(ask))
      : [await models.generateContent(ask)];
    return seenInGemini(chunks);
  },
};

function seenInChat({ choices, usage, x_groq }: any): Seen {
  const { content, refusal, tool_calls, function_call } = choices[0].message;
  const calls = tool_calls?.length
    ? tool_calls
    : function_call?.name
      ? [{ function: function_call }]
      : [];
  return {
    text:
      (typeof content === 'string' ? content : content && canonicalJson(content)) || refusal || '',
    calls: calls.map((call: any) => ({
      // The stream helper makes up an id for a call that has none.
      id: call.id?.replace(/^call_[\da-f]{8}(-[\da-f]+){4}$/, '') || undefined,
      name: call.function.name,
      args: parsed(call.function.arguments || '{}'),
    })),
    finish: choices[0].finish_reason,
    usage: usage ?? x_groq?.usage ?? null,
    others: choices.slice(1).map((choice: any) => seenInChat({ choices: [choice] })),
  };
}

/** Gemini's SDK has no stream helper: an agent adds the chunks up itself. */
export function seenInGemini(chunks: any[]): Seen {
  const parts = chunks.flatMap((chunk) => chunk.candidates?.[0]?.content?.parts ?? []);
  const textOf = (thought: boolean) =>
    parts.map((part) => (!part.thought === !thought ? (part.text ?? '') : '')).join('');
  const last = (pick: (chunk: any) => unknown) => chunks.map(pick).findLast(Boolean) ?? null;
  return {
    text: textOf(false),
    calls: parts
      .filter((part) => part.functionCall)
      .map(({ functionCall: { id, name, args = {} } }) => ({ id, name, args })),
    finish: last(
      (chunk) => chunk.candidates?.[0]?.finishReason ?? chunk.promptFeedback?.blockReason,
    ),
    usage: last((chunk) => chunk.usageMetadata),
    others: lean([
      textOf(true),
      parts.flatMap((part) => part.thoughtSignature ?? []),
      parts.filter((part) => part.text === undefined),
      last((chunk) => lean(chunk.candidates?.[0]?.groundingMetadata ?? null)),
    ]),
  };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Without fields that say nothing. */
function lean(value: unknown): any {
  return JSON.parse(JSON.stringify(value), function (this: unknown, key, item) {
    const blank =
      item === null || item === '' || (typeof item === 'object' && Object.keys(item).length === 0);
    return blank && key !== '' && !Array.isArray(this) ? undefined : item;
  });
}
