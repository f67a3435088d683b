import type { Api, Call, ModelReply, Part } from '../../types/exchange.ts';
import { textOfPart } from '../semantic/fingerprint.ts';
import {
  fromSemanticResponse,
  fromToolCall,
  itemsOf,
  SEMANTIC,
} from '../semantic/from-semantic.ts';
import { toSemanticAnswer } from '../semantic/to-semantic.ts';
import type { SemanticResponse } from '../semantic/types.ts';

interface Vocabulary {
  id?: string;
  callId?: string;
  finish: Record<'done' | 'tools' | 'length' | 'filtered', string>;
}

const VOCABULARIES: Record<string, Vocabulary> = {
  'openai-chat': {
    id: 'agentcassette-replay',
    callId: 'call_replay_',
    finish: { done: 'stop', tools: 'tool_calls', length: 'length', filtered: 'content_filter' },
  },
  'openai-responses': {
    id: 'resp_agentcassette_replay',
    callId: 'call_replay_',
    finish: { done: 'completed', tools: 'completed', length: 'incomplete', filtered: 'incomplete' },
  },
  anthropic: {
    id: 'msg_agentcassette_replay',
    callId: 'toolu_replay_',
    finish: { done: 'end_turn', tools: 'tool_use', length: 'max_tokens', filtered: 'refusal' },
  },
  gemini: { finish: { done: 'STOP', tools: 'STOP', length: 'MAX_TOKENS', filtered: 'SAFETY' } },
};

/** A reply as `api` would give it. `recordedCall` tells which API it came from. */
export function replyFor(api: Api, reply: ModelReply, recordedCall: Call): ModelReply {
  if (
    recordedCall.kind === 'model' &&
    recordedCall.api === api &&
    recordedCall.provider !== SEMANTIC
  )
    return reply;
  return replyFromSemantic(api, toSemanticAnswer({ kind: 'reply', reply }, recordedCall));
}

export function replyFromSemantic(api: Api, response: SemanticResponse): ModelReply {
  const { id, callId } = VOCABULARIES[api] as Vocabulary;
  let calls = 0;
  const parts = itemsOf(response).map((item): Part => {
    if (item.type === 'content') return { type: 'text', text: textOfPart(item.part) };
    const fillIn = callId && `${callId}${calls++}`;
    return fromToolCall({ ...item.call, id: item.call.id ?? fillIn });
  });
  return {
    parts,
    finishReason: finishReasonFor(api, response),
    usage: fromSemanticResponse(response).usage,
    id: response.id ?? id,
    model: response.model,
  };
}

/** An agent's loop goes by this word, so another API's is translated. One that we do not know stays. */
function finishReasonFor(api: Api, { finishReason, toolCalls }: SemanticResponse): string {
  const { finish } = VOCABULARIES[api] as Vocabulary;
  const usual = toolCalls.length > 0 ? finish.tools : finish.done;
  if (finishReason === undefined) return usual;
  if (Object.values(finish).includes(finishReason)) return finishReason;
  const [meaning] =
    Object.values(VOCABULARIES)
      .flatMap((other) => Object.entries(other.finish))
      .find(([, word]) => word === finishReason) ?? [];
  if (meaning === undefined) return finishReason;
  return meaning === 'length' || meaning === 'filtered' ? finish[meaning] : usual;
}
