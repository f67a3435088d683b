import type { Answer, ServiceCall } from '../types/exchange.ts';
import type { Service, ServiceRequest, StandIn } from '../types/service.ts';
import { pathAndQuery } from '../wire/service/protocol.ts';
import { fitsWhen } from '../wire/service/when.ts';

export type ServiceAnswer = Answer & { kind: 'http' };

/** A declared service in one run. */
export interface KnownService extends Service {
  /** Of the real service; empty for a stdio server. Null when a variable in `url` is not set, as on a fork. */
  origin: string | null;
  /** The path of `url`, with no last slash. */
  basePath: string;
  /** An origin that is the same on every machine and can never resolve, so nothing slips past. */
  alias: string;
}

/** A call to a service, whatever its protocol, and the means to make it for real. */
export interface Ask {
  service: KnownService;
  call: ServiceCall;
  /** What is sent besides the call and is not matched, such as credentials. */
  unmatched: string;
  /** The real service may keep state for this caller alone, so no other trial's call stands for it. */
  isPrivate?: boolean;
  /** The body was a form. */
  form?: boolean;
  /** Its signal is aborted if the agent gives up on the call. */
  caller?: { signal?: AbortSignal | null };
  /** Puts each value of `swaps` in place of its key. Rejects with an `InfrastructureError`. */
  send(signal: AbortSignal, swaps: ReadonlyMap<string, string>): Promise<ServiceAnswer>;
}

/** Null when the call has ended the trial. */
export type ServiceHandler = (ask: Ask) => Promise<ServiceAnswer | null>;

/**
 * It answers a call, ends the trial, or hands the call to `next`. The signal from `unwanted` is
 * aborted once nobody waits for the answer.
 */
export type ServiceStage = (
  ask: Ask,
  next: ServiceHandler,
  unwanted: () => AbortSignal,
) => ReturnType<ServiceHandler>;

/** Thrown by a stage to drop the connection. The trial goes on. It reads as `fetch` words that. */
export class Disconnected extends TypeError {
  constructor() {
    super('fetch failed', {
      cause: Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET' }),
    });
  }
}

export function targetOf(
  { basePath }: KnownService,
  call: ServiceCall,
): Pick<ServiceRequest, 'method' | 'path' | 'basePath'> {
  return { method: call.method, path: pathAndQuery(call), ...(basePath && { basePath }) };
}

/** By today's `reads`, so that adding to that list needs no new recording. */
export function isWrite(service: KnownService, call: ServiceCall): boolean {
  if (call.effect !== 'write') return false;
  return !service.reads.some((when) => fitsWhen(when, targetOf(service, call)));
}

export function standInFor(service: KnownService, call: ServiceCall): StandIn | undefined {
  return service.answers.find(({ when }) => fitsWhen(when, targetOf(service, call)));
}

export function answerOf({ status, headers, body }: Omit<StandIn, 'when'>): ServiceAnswer {
  const isText = body === undefined || typeof body === 'string';
  const { 'content-type': contentType = isText ? 'text/plain' : 'application/json', ...others } =
    Object.fromEntries(new Headers(headers));
  const content = isText ? { text: body ?? '' } : { json: body };
  return { kind: 'http', status, contentType, headers: others, body: content };
}

/** Whether the service's `live` lets the call through. */
export function liveAllows({ service, call }: Ask): boolean {
  return service.live === 'all' || (service.live === 'reads' && !isWrite(service, call));
}

export function describeAsk({ call }: Ask): string {
  return `${[call.method, call.path].join(' ').trim()} to the service ${call.service}`;
}
