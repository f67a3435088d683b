import { formatDuration } from '../../base/format.ts';
import { replayedResponse } from '../http/build-response.ts';
import type { Stage, TrialState } from './stage.ts';

/** Answers a call that matches a recorded one. For any other, it notes how the two differ. */
export function replayStage({ session, clock, log }: TrialState): Stage {
  const { timeoutMs } = clock;
  return (call, next) => {
    const found = session.find(call.wire.call);
    if (found.kind === 'miss') {
      log.miss ??= found.miss;
      return next(call);
    }

    const { exchange } = found;
    const { answer } = exchange;
    // A call that a shorter time-out cut off says nothing about what happens under this one.
    if (answer.kind === 'unanswered' && answer.timeoutMs < timeoutMs) {
      const [expected, actual] = [formatDuration(answer.timeoutMs), formatDuration(timeoutMs)];
      const changes = [{ path: 'timeout', expected, actual }];
      log.miss ??= { turn: log.finished + log.underWay.size, changes, hint: null };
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
