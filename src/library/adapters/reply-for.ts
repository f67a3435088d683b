import type { Api, Call, ModelReply, Part } from '../../types/exchange.ts';
import { apiNamed, APIS } from '../../wire/apis/registry.ts';
import type { Codec, Sdk } from '../../wire/model/codec.ts';
import { textOfPart } from '../semantic/fingerprint.ts';
import {
  fromSemanticResponse,
  fromToolCall,
  itemsOf,
  SEMANTIC,
} from '../semantic/from-semantic.ts';
import { toSemanticAnswer } from '../semantic/to-semantic.ts';
import type { SemanticResponse } from '../semantic/types.ts';

/** A reply as `api` would give it. `recordedCall` tells which API it came from. */
export function replyFor(api: Api, reply: ModelReply, recordedCall: Call): ModelReply {
  const codec = apiNamed(api);
  const isOwn = recordedCall.kind === 'model' && recordedCall.api === api;
  if (!codec || (isOwn && recordedCall.provider !== SEMANTIC)) return reply;
  return replyFromSemantic(codec, toSemanticAnswer({ kind: 'reply', reply }, recordedCall));
}

export function replyFromSemantic({ sdk }: Codec, response: SemanticResponse): ModelReply {
  let calls = 0;
  const parts = itemsOf(response).map((item): Part => {
    if (item.type === 'content') return { type: 'text', text: textOfPart(item.part) };
    const fillIn = sdk.callIdPrefix && `${sdk.callIdPrefix}${calls++}`;
    return fromToolCall({ ...item.call, id: item.call.id ?? fillIn });
  });
  return {
    parts,
    finishReason: finishReasonFor(sdk, response),
    usage: fromSemanticResponse(response).usage,
    id: response.id ?? sdk.replyId,
    model: response.model,
  };
}

/** An agent's loop goes by this word, so another API's is translated. One that we do not know stays. */
function finishReasonFor({ finish }: Sdk, { finishReason, toolCalls }: SemanticResponse): string {
  const usual = toolCalls.length > 0 ? finish.tools : finish.done;
  if (finishReason === undefined) return usual;
  if (Object.values(finish).includes(finishReason)) return finishReason;
  const [meaning] =
    APIS.flatMap((other) => Object.entries(other.sdk.finish)).find(
      ([, word]) => word === finishReason,
    ) ?? [];
  if (meaning === undefined) return finishReason;
  return meaning === 'length' || meaning === 'filtered' ? finish[meaning] : usual;
}
