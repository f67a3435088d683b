import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';

/**
 * For the rest of this test, time passes only when it is told to, or when the code sleeps.
 * Sockets work as ever. Gives the function that moves time on.
 */
export function stopTime() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const pass = async (ms = 0) => {
    await vi.advanceTimersByTimeAsync(Math.ceil(ms));
  };
  const sleep = vi.spyOn(timers, 'setTimeout').mockImplementation(pass);
  syncBuiltinESMExports();
  onTestFinished(() => {
    sleep.mockRestore();
    syncBuiltinESMExports();
    vi.useRealTimers();
  });
  return pass;
}

/**
 * A `setup` module that spares a CLI its waits. A sleep moves its clock on and returns at once,
 * and the clock is 30 seconds ahead while the project has a file named `later`.
 */
export const HURRIED_SETUP = `import { existsSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

const now = performance.now.bind(performance);
let slept = 0;
performance.now = () => now() + slept + (existsSync('later') ? 30_000 : 0);
timers.setTimeout = async (ms) => void (slept += ms);
syncBuiltinESMExports();`;
