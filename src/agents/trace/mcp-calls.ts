import { isDeepStrictEqual } from 'node:util';
import type { Exchange } from '../../types/exchange.ts';
import type { ServiceRequest } from '../../types/service.ts';
import type { Trace, TraceToolCall } from '../../types/trace.ts';
import { isMcpCall, TOOL_CALL } from '../../wire/service/mcp.ts';
import { readTraffic } from './read-traffic.ts';

/**
 * The turns' traces, with the calls that reached an MCP server and that they do not show. A call that
 * they do show counts once, and gains the server's word that it failed.
 */
export function withMcpCalls(traces: Trace[], traffic: Exchange[][]): Trace[] {
  // A call that was held for approval reaches the server in a later turn.
  const unclaimed: TraceToolCall[] = [];
  return traces.map((trace, turn) => {
    const toServers = trace.requests?.filter(isMcpCall) ?? [];
    const named = trace.toolsCalled?.map((name) => ({ name, args: undefined }));
    const shown: TraceToolCall[] = trace.toolCalls ?? named ?? [];
    unclaimed.push(...shown);
    if (toServers.length === 0 || trace.unreadApi !== undefined) return trace;

    // Calls with the same arguments first, so that no other call takes their place.
    const hidden = toServers
      .filter(({ method }) => method === TOOL_CALL)
      .filter((request) => !claim(unclaimed, request, true))
      .filter((request) => !claim(unclaimed, request, false));
    const calls = [...shown];
    const [withPrevious, unanswered] = [trace.withPrevious?.slice(), trace.unanswered?.slice()];
    for (const [added, request] of hidden.entries()) {
      const at = Math.min(askedBefore(request, traffic, turn), shown.length) + added;
      calls.splice(at, 0, { name: request.path, args: request.body, ...request.tool });
      for (const flags of [withPrevious, unanswered]) flags?.splice(at, 0, false);
    }
    return {
      ...trace,
      toolsCalled: calls.map(({ name }) => name),
      toolCalls: trace.toolCalls || shown.length === 0 ? calls : null,
      withPrevious,
      unanswered,
      ...(trace.toolsCalled === null && { onlyMcp: true }),
    };
  });
}

/** How many tools the model had asked for in the turn when the request was sent. */
function askedBefore({ afterExchanges = 0 }: ServiceRequest, traffic: Exchange[][], turn: number) {
  const exchanges = traffic[turn] ?? [];
  if (exchanges.length === 0) return Infinity;
  const before = exchanges.slice(0, afterExchanges - traffic.slice(0, turn).flat().length);
  return readTraffic([before])?.turns[0]?.toolCalls?.length ?? 0;
}

function claim(calls: TraceToolCall[], request: ServiceRequest, sameArgs: boolean): boolean {
  const at = calls.findIndex(
    ({ name, args }) =>
      namesTool(name, request) && (!sameArgs || isDeepStrictEqual(args, request.body)),
  );
  const [call] = at < 0 ? [] : calls.splice(at, 1);
  if (call && request.tool?.isError) call.isError = true;
  return call !== undefined;
}

/**
 * Frameworks put the server's name before a tool's, as in `mcp__files__read`. Any other start makes
 * it another tool: `safe_delete` must not hide a call to `delete`.
 */
function namesTool(name: string, { service, path }: ServiceRequest): boolean {
  const plain = (text: string): string => text.replace(/[^a-z\d]+/gi, '_').toLowerCase();
  const [shown, tool] = [plain(name), plain(path)];
  return shown === tool || (shown.endsWith(`_${tool}`) && isServer(shown.slice(0, -tool.length)));

  function isServer(start: string): boolean {
    return start === `${plain(service)}_` || start.startsWith('mcp_');
  }
}
