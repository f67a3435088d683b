// What recording costs, as the CPU time and peak memory of the whole process, which other work on
// the machine disturbs less than it does the clock. Exits with 1 when a target is missed.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { execa } from 'execa';
import '../test/support/offline.ts';
import { filesIn } from '../test/faults/support.ts';
import { entry } from '../test/support/project.ts';
import { chatReply } from '../test/support/server.ts';
import { specOf, startSuite } from '../test/support/suite.ts';

process.env.TEST_BUNDLE ??= '1';

const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

const SENDS_IMAGE = `import { readFileSync } from 'node:fs';
const url = 'data:image/png;base64,' + readFileSync('image.png', 'base64');
export default async (text) => {
  const content = [{ type: 'text', text }, { type: 'image_url', image_url: { url } }];
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'test-model', messages: [{ role: 'user', content }] }),
  });
  return (await response.json()).choices[0].message.content;
};`;

async function record(trials: number, steps: number, withImage = false) {
  const tools = [{ type: 'function', function: { name: 'read_page' } }];
  const toolResults = { read_page: 'A page of some length.' };
  const top = withImage
    ? { agent: './agent.mjs' }
    : { agentConfig: { tools, toolResults, maxSteps: steps } };
  const spec = specOf([{ sample: trials, adaptive: false, timeout: '10m' }], top);
  await using suite = await startSuite(spec, ({ body, index }) => {
    const isLast = body.messages.length >= steps * 2 - 1;
    return chatReply(isLast ? 'good' : [{ name: 'read_page', args: { page: index } }]);
  });
  const { project, server, env } = suite;
  project.write('agent.mjs', SENDS_IMAGE);
  project.write('image.png', randomBytes(1_000_000));

  // In a shell's child: Linux starts a process's peak from that of its parent.
  const node = [process.execPath, '--import', PRINT_USAGE, entry('cli'), 'test'];
  const { stderr } = await execa('sh', ['-c', '"$@"; exit $?', 'sh', ...node], {
    cwd: project.dir,
    env,
  });
  assert.equal(server.requests.length, trials * steps);
  const usage = JSON.parse(stderr.split('\n').at(-1)!);
  return {
    seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    mib: usage.maxRSS / 1024,
    megabytes: Buffer.byteLength(Object.values(filesIn(project.path('.agentspec'))).join('')) / 1e6,
  };
}

const rows: object[] = [];
function report(work: string, value: number, atMost: number, detail = '') {
  rows.push({ work, measured: Number(value.toPrecision(3)), 'at most': atMost, detail });
  if (value > atMost) process.exitCode = 1;
}
function compare(work: string, [less, more]: { seconds: number }[], atMost: number) {
  const detail = `${more!.seconds.toFixed(2)} s against ${less!.seconds.toFixed(2)} s`;
  report(work, more!.seconds / less!.seconds, atMost, detail);
}

// Fills the compile cache, which would otherwise count against the first figure.
await record(1, 1);
compare('200 trials of 10 steps, times 50', [await record(50, 10), await record(200, 10)], 4.5);
const image = await record(50, 1, true);
report('a 1 MB image at 50 trials, MB on disk', image.megabytes, 5);
report('the same, peak MiB', image.mib, 300, `${image.seconds.toFixed(2)} s`);
compare('500 turns, times 50', [await record(1, 50), await record(1, 500)], 12);
console.table(rows);
