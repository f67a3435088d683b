import { formatCount, formatDuration } from '../../base/format.ts';
import { duration } from '../../base/value-schemas.ts';
import { defineAssertion, notSupplied } from '../assertion.ts';

export const completesWithin = defineAssertion({
  schema: duration('30s', '24h')
    .transform((ms) => ({ ms }))
    .describe('The trial took no longer than this, such as 30s.'),
  spell: ({ ms }) => (ms % 1000 === 0 ? `${ms / 1000}s` : `${ms}ms`),
  check({ ms: limit }, { latency }) {
    if (latency <= limit) return null;
    const expected = `an answer within ${formatDuration(limit)}`;
    if (!Number.isFinite(latency)) return notSupplied(expected, 'timings');
    const roundsToLimit = formatDuration(latency) === formatDuration(limit);
    const took = roundsToLimit ? `${formatCount(Math.ceil(latency))}ms` : formatDuration(latency);
    return { message: `expected ${expected}, but it took ${took}` };
  },
  lint: ({ ms }, timeoutMs) =>
    ms > timeoutMs &&
    `completes_within allows ${formatDuration(ms)}, but a trial is ended after ${formatDuration(timeoutMs)}. Set the contract's \`timeout\` too.`,
});
