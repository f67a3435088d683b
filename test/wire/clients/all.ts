import { aiGateway } from './ai-gateway.ts';
import { claude, converse, gptOss, nova } from './bedrock.ts';
import { interactions } from './interactions.ts';
import { ollama } from './ollama.ts';

export const CLIENTS = { converse, nova, claude, gptOss, interactions, ollama, aiGateway };
