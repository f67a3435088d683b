import { expect, it } from 'vitest';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { EVENTUALLY, filesIn, good, questions, storedTrials } from './support.ts';

it('keeps every trial, and no litter, when two runs write the same cassettes', async () => {
  const bothStarted = Promise.withResolvers<void>();
  const spec = specOf(questions(10, { sample: 6, adaptive: false }));
  // One run has 8 calls under way at most, so a ninth is the other's.
  await using suite = await startSuite(spec, ({ index }) => {
    if (index === 8) bothStarted.resolve();
    return bothStarted.promise.then(good);
  });
  const run = () => suite.project.cli(['test', '--update'], suite.env);
  expect(await Promise.all([run(), run()])).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);

  // The draw that did not get into a cassette is kept in the local folder.
  const kept = /^agent-spec\/local\/(\.gitignore|cassettes\/c\d\/(notes|.+\.run)\.json)$/;
  const files = Object.keys(filesIn(suite.project.path('.agentspec')));
  expect(files.filter((file) => !kept.test(file))).toEqual(
    Array(20).fill(expect.stringMatching(/^agent-spec\/(cassettes|baseline)\/c\d\.json$/)),
  );
  expect((await suite.keyless()).report).toMatchObject({
    verdict: 'pass',
    baseline: 'compared',
    totals: { replayedCalls: 60 },
  });
});

it.each([
  ['good', 'bad'],
  ['bad', 'good'],
])('stays red when one run stores a %s trial and the other then a %s one', async (fast, slow) => {
  const otherEnded = Promise.withResolvers<void>();
  await using suite = await startSuite(specOf([{ sample: 1 }]), ({ index }) =>
    index === 0 ? otherEnded.promise.then(() => chatReply(slow)) : chatReply(fast),
  );
  const slowRun = suite.project.cli(['test'], suite.env);
  await expect.poll(() => suite.server.requests, EVENTUALLY).toHaveLength(1);
  await suite.live();
  expect(Object.keys(storedTrials(suite.project))).toEqual(['c0/0']);
  otherEnded.resolve();
  await slowRun;
  expect((await suite.keyless()).exitCode).toBe(1);
});
