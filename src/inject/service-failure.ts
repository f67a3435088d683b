import { setTimeout } from 'node:timers/promises';
import { answerOf, Disconnected, type ServiceStage, targetOf } from '../services/ask.ts';
import { fitsWhen } from '../wire/service/when.ts';
import type { Injections } from './injections.ts';

/** Comes before the recordings, so its answers are never stored, nor lent to another trial. */
export function serviceFailureStage(injections: Injections): ServiceStage {
  return async (ask, next, unwanted) => {
    const target = targetOf(ask.service, ask.call);
    const failure = injections.take(
      'service',
      ({ service, when }) => service === ask.service.name && fitsWhen(when, target),
    );
    if (!failure) return next(ask);
    const { delayMs, answer } = failure;
    // Real time, since that is what the time-out of the agent's own client counts.
    const waited =
      delayMs === undefined ||
      (await setTimeout(delayMs, true, { signal: unwanted() }).catch(() => false));
    if (!waited || answer === 'disconnect') throw new Disconnected();
    return answer ? answerOf(answer) : next(ask);
  };
}
