import { isObject } from '../../base/json.ts';
import type { ModelRequest, Part } from '../../types/exchange.ts';

const SIGNATURE_KEY =
  /^(signature|thoughtSignature|thought_signature|reasoning_opaque|encrypted_(content|data|index|stdout))$/;
export const STATE_PARAMS = [
  'previous_response_id',
  'conversation',
  'container',
  'cachedContent',
  'previous_interaction_id',
  'continuation_token',
  'cached_content',
  'context_tokens',
];

export function needsProviderState(call: ModelRequest): boolean {
  return (
    STATE_PARAMS.some((name) => name in call.params) ||
    call.messages.some((message) => message.parts.some(isReference))
  );
}

export function holdsStateParam(body: unknown): boolean {
  return holds(body, (key) => STATE_PARAMS.includes(key));
}

/** A field that holds a signature or encrypted reasoning, which must never be redacted. */
export function isSignatureKey(key: string): boolean {
  return SIGNATURE_KEY.test(key);
}

/** Whether the provider may refuse this part if its text changed. */
export function isSigned(part: Part): boolean {
  return holds(part.type === 'opaque' ? part.value : part.extra, isSignatureKey);
}

function isReference(part: Part): boolean {
  // A Responses reasoning item without its encrypted content is looked up by its id.
  if (part.type === 'reasoning')
    return isObject(part.extra?.item) && 'id' in part.extra.item && !isSigned(part);
  if (part.type !== 'opaque' || !isObject(part.value)) return false;
  const { type = 'item_reference', id } = part.value;
  return (
    (type === 'item_reference' && id !== undefined) ||
    holds(
      part.value,
      (key, text) =>
        key === 'file_id' ||
        key === 'container_id' ||
        (key === 'fileUri' && /\/v1\w*\/files\//.test(text)),
    )
  );
}

/** Whether some text, at any depth, passes the test. */
function holds(value: unknown, test: (key: string, text: string) => boolean): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, item]: [string, unknown]) =>
    typeof item === 'string' ? item !== '' && test(key, item) : holds(item, test),
  );
}
