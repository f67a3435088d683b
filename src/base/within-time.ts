import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from './format.ts';

/** Rejects if `work` takes longer. The work itself goes on. */
export function withinTime<T>(ms: number, work: T): Promise<Awaited<T>> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`it ran for more than ${formatDuration(ms)}`)), ms);
  });
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}

/** What `work` gives, or `late` after `ms`. The wait does not keep the process alive. */
export function waitAtMost<T, Late = undefined>(
  ms: number,
  work: Promise<T>,
  late?: Late,
): Promise<T | Late> {
  return Promise.race([work, sleep(ms, late, { ref: false })]);
}
