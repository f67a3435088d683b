import { expect, it } from 'vitest';
import { runEngine } from '../../src/engine/run-suite.ts';
import { filesIn } from '../faults/support.ts';
import { openSamples } from './samples.ts';

it('replays a version 2 cassette and local recordings, and rewrites none of them', async () => {
  using project = openSamples();
  const cwd = project.path('recordings');
  const before = filesIn(project.path('recordings/.agentspec'));
  const said = async () => {
    const { contracts } = await runEngine({ cwd, env: {} });
    return contracts[0]!.trials.map(({ output }) => output.split(' ')[0]);
  };
  // A later draw has overruled the cassette's.
  expect(await said()).toEqual(['good-again', 'good-again']);
  project.edit('recordings/agent-spec.yaml', 'Be curt.', 'Be kind.');
  expect(await said()).toEqual(['good-displaced', 'good-displaced']);
  expect(filesIn(project.path('recordings/.agentspec'))).toEqual(before);
});
