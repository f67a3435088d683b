import { isObject, parseJson } from '../../base/json.ts';
import type { Answer } from '../../types/exchange.ts';
import type { GatewayCall } from '../http/live-call.ts';
import type { HeldRequest } from '../http/read-request.ts';

const ENCRYPTED_REASONING = 'reasoning.encrypted_content';

/**
 * The built-in Responses adapter asks for encrypted reasoning, which a model that does not reason
 * refuses, and a deployment's name does not tell which kind it is. After that refusal, this gives
 * the request without it; else null. A user's own agent gets the refusal, as it would in production.
 */
export function plainerRequest({ request, wire }: GatewayCall, answer: Answer): HeldRequest | null {
  const { call } = wire;
  if (answer.kind !== 'http' || call.kind !== 'model' || call.provider === undefined) return null;
  if (!/encrypted content is not supported/i.test(JSON.stringify(answer.body))) return null;
  const body = parseJson(new TextDecoder().decode(request.body));
  if (!isObject(body) || JSON.stringify(body.include) !== `["${ENCRYPTED_REASONING}"]`) return null;
  return { ...request, body: Buffer.from(JSON.stringify({ ...body, include: undefined })) };
}
