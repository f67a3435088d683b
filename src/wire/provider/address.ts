import { hashOf } from '../../base/json.ts';
import { isKeyParameter, mayBeKeyParameter } from '../../base/secret-names.ts';
import type { JsonObject } from '../../types/json.ts';
import type { HttpRequest } from '../protocol.ts';
import { isStoredResource, RESOURCES } from './paths.ts';

/** The end of a path that is posted to a model. */
const ENDPOINT =
  /(?:\/deployments\/[^/]+)?\/(?:(?:chat\/)?completions|embeddings|messages(?:\/count_tokens)?|responses(?:\/compact|\/input_tokens)?|moderations|rerank|interactions|(?:audio|images)\/[a-z]+|(?:models|tunedModels|endpoints)\/.+:\w+|model\/[^/]+\/(?:invoke|converse)[a-z-]*)\/?$/;
/** Endpoints that are a provider's though the body names no model. */
const NEEDS_NO_MODEL =
  /^\/(?:deployments|models?|tunedModels|endpoints|audio\/(?:transcriptions|translations)|images\/(?:edits|variations))\b/;

const VERSION = String.raw`/(?:v\d\w*|openai)(?:/projects/[^/]+/locations/[^/]+)?`;
const USUAL_BASE = new RegExp(`(?:^|${VERSION}(?:/publishers/[^/]+|/endpoints/openapi)?)$`);
/** The base URL before a provider's other endpoints, by the surest sign of its end. */
const BASE_OF_RESOURCE = new RegExp(
  `^(?:.*?${VERSION}(?=${RESOURCES})|.*?${VERSION}(?=/)|.*?(?=${RESOURCES}))`,
);

/** These put their own paths after a base URL. */
const MODEL_SDK =
  /^(?:Async)?(?:Azure)?(?:OpenAI|Anthropic\w*|Agents|Groq)\/|google-genai-sdk\/|ai-sdk\/|langchain|litellm/i;
/** How providers and their proxies take a key or a version. */
const PROVIDER_PARAMETER = /^(?:key|token|sig|code|api-version|beta)$/i;
/** Like any placeholder for a secret, it matches whatever a run without the key sends. */
const ANY_KEY = '[REDACTED_SECRET_0]';
const HASH_DIGITS = 12;
/** The AI SDK's gateway takes in headers what others take in the body. */
const HEADER_PARAMETERS = [
  ['ai-language-model-id', 'model'],
  ['ai-model-id', 'model'],
  ['ai-language-model-streaming', 'stream'],
] as const;
/** Bedrock takes these in headers on every endpoint but Converse. They change what a model may say. */
const GUARDRAIL_PARAMETERS = [
  ['x-amzn-bedrock-guardrailidentifier', 'guardrail'],
  ['x-amzn-bedrock-guardrailversion', 'guardrailVersion'],
] as const;

/**
 * The path and query as they are matched: all but what is known to be a base URL or a key. For a call
 * that a codec read, also without the endpoint and the choice of streaming, which the codec covers.
 */
export function addressOf(request: HttpRequest, json: JsonObject | null, read: boolean): string {
  const { url, base, headers } = request;
  const mount = base?.pathname.replace(/(?:\/deployments\/[^/]+)?\/*$/, '') ?? '';
  const path = url.pathname.slice(url.pathname.startsWith(`${mount}/`) ? mount.length : 0);
  const fromSdk = (): boolean =>
    headers?.has('anthropic-version') === true || MODEL_SDK.test(headers?.get('user-agent') ?? '');

  const endpoint = ENDPOINT.exec(path)?.[0] ?? '';
  const before = path.slice(0, path.length - endpoint.length);
  const namesModel = typeof json?.model === 'string' || NEEDS_NO_MODEL.test(endpoint);
  let below: string | null = null;
  const inHeaders = parametersIn(headers, HEADER_PARAMETERS);
  if (inHeaders.length > 0) {
    below = read ? '' : path.replace(/^.*(?=\/[a-z]+-model\b)/, '');
  } else if (endpoint && (namesModel ? USUAL_BASE.test(before) || fromSdk() : read && fromSdk())) {
    below = read ? '' : endpoint;
  } else if (!read && (isStoredResource(path) || fromSdk())) {
    below = path.replace(BASE_OF_RESOURCE, '');
  }

  const query = [
    ...url.searchParams,
    ...(read ? [] : inHeaders),
    ...parametersIn(headers, GUARDRAIL_PARAMETERS),
  ]
    .filter(([name]) => !isKeyParameter(name) && !base?.searchParams.has(name))
    .filter(([name]) => below === null || !PROVIDER_PARAMETER.test(name))
    .filter(([name]) => !read || name !== 'alt')
    // Parameters of one name keep their order, which may carry meaning.
    .sort(([a], [b]) => Number(a > b) - Number(a < b))
    .map(([name, value]) => {
      if (!mayBeKeyParameter(name)) return new URLSearchParams([[name, value]]).toString();
      // `key=…` may be a credential or the thing asked for, so it must count and not be stored.
      const hash = request.isKey?.(value) ? ANY_KEY : hashOf(value).slice(0, HASH_DIGITS);
      return `${encodeURIComponent(name)}.hash=${hash}`;
    });
  return (below ?? (read ? before : path)) + (query.length > 0 ? `?${query.join('&')}` : '');
}

function parametersIn(
  headers: Headers | undefined,
  names: readonly (readonly [header: string, parameter: string])[],
): [string, string][] {
  return names.flatMap(([header, name]): [string, string][] => {
    const value = headers?.get(header);
    return value ? [[name, value]] : [];
  });
}
