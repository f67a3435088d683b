import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { createProject, ROOT } from '../support/project.ts';
import { chatReply } from '../support/server.ts';

const testFile = (word: string) => `
import { it } from 'vitest';
import { withVitestFetch } from ${JSON.stringify(join(ROOT, 'src/vitest.ts'))};
it('asks', async () => {
  const live = async () => Response.json(${JSON.stringify(chatReply('good'))});
  const fetch = await withVitestFetch({ name: 'shared', mode: 'record', fetch: live });
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: '${word}' }] });
  await fetch('http://127.0.0.1/v1/chat/completions', { method: 'POST', body });
  await fetch.finish();
});`;

it('lets one of four Vitest files record a cassette name, and names both files to the others', async () => {
  const words = ['a', 'b', 'c', 'd'];
  using project = createProject(
    Object.fromEntries(words.map((word) => [`${word}.test.js`, testFile(word)])),
  );
  symlinkSync(join(ROOT, 'node_modules'), project.path('node_modules'), 'junction');
  const vitest = async (...args: string[]) => {
    const command = [
      join(ROOT, 'node_modules/vitest/vitest.mjs'),
      'run',
      '--no-cache',
      '--maxWorkers=4',
      ...args,
    ];
    const env = { NO_COLOR: '1' };
    return (
      await execa(process.execPath, command, { cwd: project.dir, env, reject: false, all: true })
    ).all;
  };
  const owner = () =>
    JSON.parse(project.read('.agentcassette/cassettes/shared.json')).metadata.recordedBy.slice(6);

  const output = await vitest();
  const [first, others] = [owner(), words.map((word) => `${word}.test.js`)];
  others.splice(others.indexOf(first), 1);
  expect(output).toContain('3 failed | 1 passed');
  for (const other of others) expect(output).toContain(`recorded by both ${first} and ${other}`);

  rmSync(project.path(first));
  expect(await vitest(others[0])).not.toContain('failed');
  expect(owner()).toBe(others[0]);
});
