import type { Api } from '../../types/exchange.ts';
import type { Codec } from '../model/codec.ts';
import { aiGateway } from './ai-gateway/codec.ts';
import { anthropic } from './anthropic/codec.ts';
import { amazonNova, bedrockConverse } from './bedrock/codec.ts';
import { gemini } from './gemini/codec.ts';
import { geminiInteractions } from './gemini-interactions/codec.ts';
import { ollama } from './ollama/codec.ts';
import { openAiChat } from './openai-chat/codec.ts';
import { openAiResponses } from './openai-responses/codec.ts';

/** The model APIs that are read. The first whose path and body fit a request reads it. */
export const APIS: readonly Codec[] = [
  openAiChat,
  openAiResponses,
  anthropic,
  gemini,
  bedrockConverse,
  amazonNova,
  geminiInteractions,
  ollama,
  aiGateway,
];

export function apiNamed(name: Api): Codec | undefined {
  return APIS.find((codec) => codec.name === name);
}
