import { formatDuration } from '../../base/format.ts';
import type { Answer, Change } from '../../types/exchange.ts';
import { writeBody } from '../../wire/http/body.ts';
import { replayedResponse } from '../http/build-response.ts';
import type { GatewayCall } from '../http/live-call.ts';
import { plainerRequest } from '../upstream/plainer-request.ts';
import type { Stage, TrialState } from './stage.ts';

/** Answers a call that matches a recorded one. For any other, it notes how the two differ. */
export function replayStage({ session, clock, log }: TrialState): Stage {
  const { timeoutMs } = clock;
  return (call, next) => {
    const found = session.find(call.wire.call, (answer) => !whyOutdated(call, answer, timeoutMs));
    if (found.kind === 'miss') {
      log.miss ??= found.miss;
      log.missed ??= call.wire.call;
      return next(call);
    }

    const { exchange } = found;
    const { answer } = exchange;
    const change = whyOutdated(call, answer, timeoutMs);
    if (change) {
      log.miss ??= { turn: log.finished + log.underWay.size, changes: [change], hint: null };
      return next(call);
    }

    // In place, since the session keeps this very object for the new recording.
    exchange.startMs = log.placeReplayed(exchange.startMs);
    clock.addReplayed(exchange);
    if (answer.kind === 'unanswered' || clock.timedOut) {
      log.addReplayed({ ...exchange, answer: { kind: 'unanswered', timeoutMs } });
      clock.runOut();
      return null;
    }
    log.addReplayed(exchange);
    return replayedResponse(call.wire, answer);
  };
}

/** Null unless the recorded answer says nothing about this run, though its request matches. */
function whyOutdated(call: GatewayCall, answer: Answer, timeoutMs: number): Change | null {
  // A shorter time-out cut the call off.
  if (answer.kind === 'unanswered' && answer.timeoutMs < timeoutMs) {
    const [expected, actual] = [formatDuration(answer.timeoutMs), formatDuration(timeoutMs)];
    return { path: 'timeout', expected, actual };
  }
  if (answer.kind !== 'http' || answer.status < 400) return null;
  // Older recordings hold refusals that were not the agent's doing.
  const reading = call.wire.readResponse({ ...answer, body: Buffer.from(writeBody(answer.body)) });
  if (reading.kind === 'answer' && !plainerRequest(call, answer)) return null;
  const expected = `HTTP ${answer.status}, not known to be the agent's doing`;
  return { path: 'answer', expected, actual: 'to be asked for again' };
}
