import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { sampleTrials } from '../../src/engine/contract/sample-trials.ts';

const DEFAULT_GATE = { sample: 5, passRate: 0.8, recheck: 20, adaptive: true, confidence: null };

/** A letter for each trial: Pass, Fail, Always broken, Stale, Error, or Outdated recording (passes live). */
async function sample(letters: string, { gate = {}, ...options }: any = {}) {
  const live: number[] = [];
  const result = await sampleTrials({
    gate: { ...DEFAULT_GATE, ...gate },
    recorded: [],
    ...options,
    async runTrial(index, mayGoLive) {
      const letter = letters[index] ?? 'S';
      if (mayGoLive) live.push(index);
      for (let tick = options.delays?.[index] ?? 0; tick > 0; tick--) await Promise.resolve();
      if (letter === 'E') return { kind: 'error', reason: 'down' };
      if ('SO'.includes(letter) && !mayGoLive) return null;
      if (letter === 'S') return { kind: 'stale', reason: 'no key' };
      const passed = 'PO'.includes(letter);
      const failures = passed ? [] : [{ always: letter === 'A' }];
      return {
        kind: 'done',
        value: { index, passed, failures, fingerprint: 'OK||S1|TL|LF' } as any,
      };
    },
  });
  return { ...result, live, counted: result.trials.map(({ index }) => index) };
}

it('stops after a streak, and starts no trial beyond it', async () => {
  expect(await sample('PPPFF')).toMatchObject({
    verdict: 'pass',
    stoppedEarly: true,
    live: [0, 1, 2],
  });
});

it('counts recorded trials beyond a streak, without letting them go live', async () => {
  expect(
    await sample('PPPFF', { gate: { recheck: null }, recorded: [0, 1, 2, 3, 4] }),
  ).toMatchObject({
    verdict: 'fail',
    // Two failures would settle it, so only two trials are certain to be needed.
    live: [0, 1],
    counted: [0, 1, 2, 3, 4],
  });
});

it('leaves out recordings past the limit, and those that no longer replay', async () => {
  const result = await sample('PPPOPFF', {
    gate: { recheck: null },
    recorded: [0, 1, 2, 3, 4, 5, 6],
  });
  expect(result).toMatchObject({ verdict: 'pass', counted: [0, 1, 2, 4] });
});

it('runs an outdated trial live once it is needed', async () => {
  expect(await sample('PFPOP', { recorded: [0, 1, 2, 3, 4] })).toMatchObject({
    verdict: 'pass',
    counted: [0, 1, 2, 3, 4],
  });
});

it('is stale when a needed trial is, though later recordings would pass', async () => {
  expect(await sample('PSPPP', { recorded: [0, 1, 2, 3, 4] })).toMatchObject({
    verdict: 'stale',
    reason: 'no key',
  });
});

it('takes no pass from recordings beyond one that no longer replays', async () => {
  const recorded = [0, 1, 2, 3, 4, 5, 6];
  for (const gate of [{}, { recheck: null }]) {
    expect((await sample('PPSPPPP', { gate, recorded })).verdict).toBe('stale');
    expect((await sample('PPOPPPP', { gate, recorded })).counted).toContain(2);
  }
  const proof = { recheck: null, sample: 50, confidence: 0.95 };
  const many = Array.from({ length: 50 }, (_, index) => index);
  const letters = 'PPPPPPPPPPSSSSS'.padEnd(50, 'P');
  expect((await sample(letters, { gate: proof, recorded: many })).verdict).toBe('stale');
});

it('lets a shortfall stand when its recheck cannot go live, but not when the provider is down', async () => {
  expect((await sample('PFPFP')).verdict).toBe('fail');
  expect((await sample('PFPFPE')).verdict).toBe('error');
});

it('tries the rest of the sample after a streak that differs, and counts it', async () => {
  const options = { gate: { recheck: null }, wantsFullSample: () => true };
  expect(await sample('PPPFF', options)).toMatchObject({ verdict: 'fail', stoppedEarly: false });
  expect(await sample('PPPSS', options)).toMatchObject({ verdict: 'pass', stoppedEarly: true });
  expect(await sample('PPPEE', options)).toMatchObject({ verdict: 'error' });
});

it('has no streak with always, and fails on one broken trial', async () => {
  expect((await sample('PPPPA', { hasAlways: true })).verdict).toBe('fail');
  expect((await sample('PPPSS', { hasAlways: true })).verdict).toBe('stale');
});

it('gives the same result in whatever order trials finish, and again from its own recordings', async () => {
  const letters = fc.string({ unit: fc.constantFrom('P', 'P', 'F'), minLength: 50, maxLength: 50 });
  const gate = fc.constantFrom(
    {},
    { recheck: null },
    { adaptive: false },
    { recheck: null, sample: 50, confidence: 0.95 },
  );
  await fc.assert(
    fc.asyncProperty(
      letters,
      gate,
      fc.array(fc.nat(9), { minLength: 20 }),
      async (letters, gate, delays) => {
        const first = await sample(letters, { gate });
        expect(await sample(letters, { gate, delays })).toEqual(first);
        const replayed = await sample(letters.slice(0, first.counted.length), {
          gate,
          recorded: first.counted,
        });
        expect([replayed.verdict, replayed.counted]).toEqual([first.verdict, first.counted]);
      },
    ),
    { seed: 1 },
  );
});
