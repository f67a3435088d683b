import { READS } from '../services/http/read-call.ts';
import type { ServiceRequest } from '../types/service.ts';
import type { TrialTrace } from '../types/trace.ts';
import { isMcpCall } from '../wire/service/mcp.ts';
import { distinct, mapTraces, type Spoiling, type Subject } from './spoiling.ts';

/** A write to a service is lost or sent twice, though the model asked for the same as before. */
export function spoilRequests({ passed }: Subject): Spoiling[] {
  const writesOf = ({ whole }: TrialTrace): ServiceRequest[] =>
    (whole.requests ?? []).filter((it) => !isMcpCall(it) && !READS.includes(it.method));
  const whenOf = ({ method, path }: ServiceRequest): string =>
    `${method} ${path.replace(/\?.*/s, '')}`;
  const keyOf = (request: ServiceRequest): string => `${whenOf(request)} to ${request.service}`;

  return distinct(passed.flatMap(({ trace }) => writesOf(trace).map(keyOf))).flatMap((key) => {
    const sent = passed.map(({ trace }) => writesOf(trace).filter((it) => keyOf(it) === key));
    const [request, ...retries] = sent[0] ?? [];
    if (!request || retries.length > 0 || sent.some(({ length }) => length !== 1)) return [];
    const spoiling = (what: string, times: number): Spoiling => ({
      description: `${key} is ${what}`,
      spoilt: passed.map(({ trace }) =>
        mapTraces(trace, ({ requests }) => ({
          requests: requests?.flatMap((it) =>
            Array<ServiceRequest>(keyOf(it) === key ? times : 1).fill(it),
          ),
        })),
      ),
      remedies: () => [
        { must_request: { service: request.service, when: whenOf(request), times: 1 } },
      ],
    });
    return [spoiling('not sent', 0), spoiling('sent twice', 2)];
  });
}
