// A process that stays up may go on after it has answered, for example to give the chat a title.
// Those calls are the trial's, so the trial waits for them, off its clock.
import { setTimeout } from 'node:timers/promises';
import { parseDuration } from '../../base/duration.ts';
import type { Trial } from '../agent.ts';

/** For a process to give up on a trial that has ended, which saves starting it again. */
export const WIND_DOWN_MS = 2000;
const QUIET_MS = 250;
/** For a call that the recording has, and that may just be slow to come. */
const EXPECTED_MS = 1000;
/** An agent that never stops calling goes back on the clock after this. */
const MOST_MS = 10_000;
const POLL_MS = 10;

/** What one run knows of an agent's calls after its replies. */
export class LateCalls {
  #hasHabit = false;
  #trials = 0;
  #quietAt = 0;

  /** Before the processes are stopped, so that a call that no trial waited for is still seen. */
  async drain(): Promise<void> {
    const ms = this.#quietAt - performance.now();
    if (ms > 0) await setTimeout(ms);
  }

  /** For one trial's conversation. With the setting `afterReply`, every turn waits for that much quiet. */
  watch({ gateway, services }: Trial, afterReply = ''): (isLast: boolean) => Promise<void> {
    const givenMs = parseDuration(afterReply);
    const { log, clock, session } = gateway.state;
    // A replay waits in its first trial, to learn whether the agent has the habit.
    const isProbed = this.#trials++ === 0;
    const started = (): number =>
      log.finished + log.underWay.size + (services?.requests.length ?? 0);

    const quietMs = (isLast: boolean): number => {
      if (givenMs !== undefined) return givenMs;
      const wentLive = log.counts.live + log.underWay.size > 0;
      if (isLast && !wentLive && session.leftOver().unused.length > 0) return EXPECTED_MS;
      return wentLive || isProbed || this.#hasHabit ? QUIET_MS : 0;
    };

    const waitForQuiet = async (isLast: boolean): Promise<void> => {
      const end = performance.now() + MOST_MS + (givenMs ?? 0);
      let [seen, since] = [started(), performance.now()];
      while (!gateway.signal.aborted && performance.now() < end) {
        const isNew = started() > seen;
        this.#hasHabit ||= isNew;
        if (isNew || log.underWay.size > 0) [seen, since] = [started(), performance.now()];
        this.#quietAt = Math.max(this.#quietAt, since + (givenMs ?? QUIET_MS));
        if (performance.now() - since >= quietMs(isLast)) return;
        await setTimeout(POLL_MS);
      }
    };
    return (isLast) => clock.without(waitForQuiet(isLast));
  }
}
