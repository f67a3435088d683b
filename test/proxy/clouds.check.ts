import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rig } from '../agents/rig.ts';
import { API_KEY, startClouds } from '../clouds/stand-in.ts';

const command = [process.execPath, join(import.meta.dirname, '../clouds/agents/command.mjs')];

it.each(['ollama', 'gateway'])(
  'records %s, whose SDK reads no base URL, and never reaches it in replay mode',
  async (sdk) => {
    const { fetch, calls } = await startClouds();
    const options = { fetch, env: { AI_GATEWAY_API_KEY: API_KEY } };
    const live = await rig('command', { command, proxy: true }, options);
    const { recording: recorded } = await live.run(sdk);

    const { run } = await rig('command', { command, proxy: true }, { ...options, keyless: true });
    expect((await run(sdk, { recorded })).whole).toMatchObject({ output: 'good', tokens: 100 });
    expect((await run(sdk)).outcome.kind).toBe('stale');
    expect(calls).toHaveLength(1);
  },
);

it('stops a client that reads no base URL in replay mode with no setting, and says why', async () => {
  const { url, calls } = await startClouds();
  const env = { OLLAMA_HOST: url, OWN_ENDPOINT: url };
  const { run, warnings } = await rig('command', { command }, { env, keyless: true });
  expect((await run('ollama at its own host')).outcome.kind).toBe('stale');
  expect([...warnings].join()).toMatch(/agent.mjs seems to call .*proxy: true/);
  expect(calls).toEqual([]);
});
