import { NOT_IN_PATH } from '../../base/secret-names.ts';
import type { ProviderRequest } from '../../types/exchange.ts';

/** Where a base URL can end, for endpoints whose names other services use too. */
const BASE = String.raw`(?:^|/v\d\w*|/openai|/deployments/[^/]+)`;

/** The AI SDK's own gateway, which it calls for a model given as a string. */
const AI_GATEWAY = '/ai/[a-z]+-model(?:/start|/status)?';

/** With what follows it, as when one that runs in the background is polled. */
const INTERACTIONS =
  /\/v1(alpha|beta\d*)?(\/projects\/[^/]+\/locations\/[^/]+)?\/interactions(?:\/|$)/;

const OLLAMA = /\/api\/(?:chat|generate|embed|embeddings|show|tags)\/?$/;

const POSTED = new RegExp(
  `(?:${[
    '/chat/completions',
    '/embeddings',
    '/v1/messages(?:/count_tokens)?',
    `${BASE}/responses(?:/compact|/input_tokens)?`,
    `${BASE}/(?:completions|moderations|rerank)`,
    `${BASE}/audio/(?:speech|transcriptions|translations)`,
    `${BASE}/images/(?:generations|edits|variations)`,
    '/(?:models|tunedModels|endpoints)/.+:(?:(?:streamG|g)enerateContent|(?:streamR|r)awPredict|countTokens|embedContent|batchEmbedContents|predict)',
    String.raw`/v\d+${AI_GATEWAY}`,
    '/model/[^/]+/(?:invoke|invoke-with-response-stream|converse|converse-stream|count-tokens)',
  ].join('|')})/?$`,
);

const STORED = new RegExp(
  `${BASE}/(?:responses/resp_|conversations/conv_|files/file-|(?:vector_stores|cachedContents)(?:/|$))`,
);

/** What a provider stores or lists, under names that other services have too. */
const COLLECTIONS =
  'files|uploads|batches|messages/batches|conversations|threads|assistants|containers|models';
const SHARED = new RegExp(`${BASE}/(?:${COLLECTIONS})(?:/|$)`);

const PROVIDER_SDK = /^(?:(?:Azure)?OpenAI|Anthropic)\/JS /;

/** Paths below the base URL. */
const GENERATING = new RegExp(
  `^(?:/deployments/[^/]+)?/(?:${[
    '(?:chat/)?completions|messages|responses|interactions|(?:ai/)?language-model',
    'threads/(?:[^/]+/)?runs(?:/[^/]+/submit_tool_outputs)?',
    'model/(?![^/]*(?:embed|rerank))[^/]+/(?:converse|invoke)[a-z-]*',
    '(?!.*count-tokens).+:(?:(?:streamG|g)enerateContent|(?:streamR|r)awPredict)',
  ].join('|')})/?(?:[?]|$)`,
);

const RESOURCE =
  /\/(?:deployments|models?|chat|completions|embeddings|messages|responses|moderations|rerank|audio|images|files|uploads|batches|conversations|threads|assistants|vector_stores|cachedContents)(?:\/|$)/;

/** Where the path of something that a provider stores or lists begins. */
export const RESOURCES = `/(?:${COLLECTIONS}|deployments|responses|vector_stores|cachedContents)(?:/|$)`;

export function isStoredResource(pathname: string): boolean {
  return STORED.test(pathname);
}

/**
 * Whether a call on any host is to a model API. A name as common as `/v1/files` counts only from a
 * provider's SDK: the agent's own services have it too, and those must really run.
 */
export function isProviderPath(
  method: string,
  pathname: string,
  userAgent: () => string,
  host = '',
): boolean {
  if (OLLAMA.test(pathname) && isOllama(host, userAgent())) return true;
  if (isInteractions(pathname, host, userAgent)) return true;
  if (method.toUpperCase() === 'POST' && POSTED.test(pathname)) return true;
  return STORED.test(pathname) || (SHARED.test(pathname) && PROVIDER_SDK.test(userAgent()));
}

/** Many web apps have an `/api/chat` of their own, so Ollama is known by its port, its name or its client. */
export function isOllama(host: string, userAgent?: string | null): boolean {
  return /ollama|:11434$/.test(host) || /ollama|litellm/i.test(userAgent ?? '');
}

/** Other services have a plain `/v1/interactions` too, so that counts only with a sign of Google. */
export function isInteractions(pathname: string, host: string, userAgent: () => string): boolean {
  const [found, stage, location] = INTERACTIONS.exec(pathname) ?? [];
  if (found === undefined) return false;
  return (
    Boolean(stage ?? location) ||
    /googleapis|google-genai|ai-sdk\/google/.test(`${host} ${userAgent()}`)
  );
}

/** The same for a call to a provider's own host, where `/v1/files` can be nothing else. */
export function isPathAtProvider(method: string, pathname: string): boolean {
  return (
    SHARED.test(pathname) ||
    INTERACTIONS.test(pathname) ||
    OLLAMA.test(pathname) ||
    isProviderPath(method, pathname, () => '')
  );
}

/** Whether a call that no codec reads has a model answer, unlike embeddings or an upload. */
export function asksModel({ method, path }: ProviderRequest): boolean {
  return method === 'POST' && GENERATING.test(path);
}

/**
 * The path from the first word that a provider uses, which tells the endpoint. Only recordings that
 * have no address are matched by it, so it must stay as it is.
 */
export function shortPath({ pathname, searchParams }: URL): string {
  const start = pathname.search(RESOURCE);
  const path = start < 0 ? pathname.replace(/^.*?\/v\d\w*(?=\/)/, '') : pathname.slice(start);
  const query = new URLSearchParams([...searchParams].filter(([name]) => !NOT_IN_PATH.test(name)));
  query.sort();
  return query.size === 0 ? path : `${path}?${query.toString()}`;
}

/** Azure names the model in the path. */
export function deploymentIn(pathname: string): { model?: string } {
  const model = /\/deployments\/([^/]+)\//.exec(pathname)?.[1];
  return model === undefined ? {} : { model };
}
