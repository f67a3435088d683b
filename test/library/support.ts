import { FileCassetteStore, type SemanticRequest, type SemanticResponse } from '../../src/index.ts';
import { createProject } from '../support/project.ts';

export const KEY = 'test-key-0123456789abcdef';

/** A file store in a folder of its own. Hold it with `using`. */
export function createShelf() {
  const project = createProject();
  const text = (name = 'test') => project.read(`${name}.json`);
  return { ...project, text, where: { name: 'test', store: new FileCassetteStore(project.dir) } };
}

export const chat = (content: string, more: object = {}) => ({
  model: 'test-model',
  messages: [{ role: 'user' as const, content }],
  ...more,
});

export const said = (text: string): SemanticRequest => ({
  messages: [{ role: 'user', content: [{ type: 'text', text }] }],
  tools: [],
});

export const answered = (text: string): SemanticResponse => ({
  content: [{ type: 'text', text }],
  toolCalls: [],
});

export async function collect<T>(stream: AsyncIterable<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of stream) items.push(item);
  return items;
}

export const sse = (events: any[]) =>
  events
    .map(
      (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    )
    .join('');

export const chatChunks = (...pieces: string[]) =>
  [
    ...pieces.map((content) => ({ delta: { role: 'assistant', content } })),
    { delta: {}, finish_reason: 'stop' },
  ].map((choice) => ({
    id: 'c1',
    object: 'chat.completion.chunk',
    model: 'm',
    choices: [{ index: 0, ...choice }],
  }));

export const claudeReply = (content: object[], stop_reason = 'end_turn') => ({
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'claude-sonnet-4-5-20250929',
  content,
  stop_reason,
  stop_sequence: null,
  usage: { input_tokens: 5, output_tokens: 3 },
});

export const geminiReply = (parts: object[]) => ({
  candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP', index: 0 }],
  usageMetadata: { promptTokenCount: 4, candidatesTokenCount: 2, totalTokenCount: 6 },
});
