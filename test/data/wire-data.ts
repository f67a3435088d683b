import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from '../../src/types/exchange.ts';

export interface RecordedExchange {
  /** With its query. The method is always POST. */
  path: string;
  request: any;
  status: number;
  contentType: string;
  body: string;
  /** In place of `body`, for an AWS event stream. */
  body_base64?: string;
}

export interface Conversation {
  /** Such as `gemini/some-file.json`. */
  name: string;
  api: Api;
  host: string;
  exchanges: RecordedExchange[];
}

export const APIS: Api[] = ['openai-chat', 'openai-responses', 'anthropic', 'gemini'];

/** The real provider traffic in `<shared>/data/<set>`, in a fixed order. */
export function loadConversations(shared: string, apis = APIS, set = 'wire'): Conversation[] {
  return apis.flatMap((api) => {
    const folder = join(shared, 'data', set, api);
    return readdirSync(folder)
      .filter((file) => file.endsWith('.json'))
      .sort()
      .map((file) => ({
        ...JSON.parse(readFileSync(join(folder, file), 'utf8')),
        name: `${api}/${file}`,
      }));
  });
}
