import { isObject, parseJson, plainCopy } from '../../base/json.ts';
import type { Answer } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { faultOfStatus } from '../../wire/http/faults.ts';
import type { LiveAnswer } from './recorder.ts';

/** Marks a stored response as an error that the client threw. */
const THROWN = 'application/x-thrown-error+json';
const NO_STATUS = 599;

/** Keeps what code tells errors apart by, and no headers. */
export function outcomeOfError(thrown: unknown): LiveAnswer {
  const { name, message, status, code, type, param, error } = isObject(thrown)
    ? thrown
    : ({ message: thrown } as Record<string, unknown>);
  const json = plainCopy({ name, message, status, code, type, param, error }) as JsonObject;
  const known = typeof status === 'number' && status >= 400 && status < 600 ? status : NO_STATUS;
  // Gemini's SDK puts the response's body in the message.
  const said = json.error ?? parseJson(String(message)) ?? json;
  const fault = faultOfStatus(known, said);
  return {
    answer: { kind: 'http', status: known, contentType: THROWN, body: { json } },
    // The caller's own test may be about a refusal, so one that is unclear is kept.
    fault: fault !== null && !fault.unclear,
  };
}

export function isThrown(answer: Answer): boolean {
  return answer.kind === 'http' && answer.contentType === THROWN;
}

/** For a thrown error, or for a failure that the fetch form recorded. */
export function errorOf({ status, contentType, body }: Answer & { kind: 'http' }): Error {
  const json = 'json' in body && isObject(body.json) ? body.json : {};
  if (contentType === THROWN) return Object.assign(new Error(), json);
  const error = json.error ?? body;
  return Object.assign(new Error(`${status} ${JSON.stringify(error)}`), { status, error });
}
