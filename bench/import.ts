// The peak memory and CPU time of `agentspec import` on 100 MB of JSON Lines, in three shapes.
// Exits with 1 when memory is over its limit.
import assert from 'node:assert/strict';
import { closeSync, openSync, writeSync } from 'node:fs';
import { execa } from 'execa';
import { chatLine, genAiSpans, otlp } from '../test/import/samples.ts';
import { createProject, entry } from '../test/support/project.ts';

process.env.TEST_BUNDLE ??= '1';

const BYTES = 100e6;
const LIMIT_MIB = 300;
const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** Every input differs, and there are 400 tool paths. */
const runOf = (n: number) => ({
  id: n.toString(16).padStart(32, '0'),
  input: `Where is order A-${n}? It should have come on Monday.`,
  calls: [n % 20, Math.floor(n / 20) % 20].map((tool) => ({
    name: `tool_${tool}`,
    args: { order: `A-${n}` },
  })),
});
const SPANS = genAiSpans(runOf(0)).length;
const SPREAD = Math.floor(
  BYTES / genAiSpans(runOf(10_000)).reduce((sum, span) => sum + JSON.stringify(span).length + 1, 0),
);

const SHAPES: Record<string, (n: number) => unknown> = {
  'Chat logs': (n) => chatLine(runOf(n)),
  'OTLP, a trace to a line': (n) => otlp(genAiSpans(runOf(n))),
  // No trace is complete until near the end.
  'Spans, each trace spread over the whole file': (n) =>
    genAiSpans(runOf(n % SPREAD))[Math.floor(n / SPREAD) % SPANS],
};

for (const [shape, lineOf] of Object.entries(SHAPES)) {
  using project = createProject();
  const file = openSync(project.path('traces.jsonl'), 'w');
  for (let n = 0, size = 0; size < BYTES; n++)
    size += writeSync(file, `${JSON.stringify(lineOf(n))}\n`);
  closeSync(file);

  // In a shell's child: Linux starts a process's peak from that of its parent.
  const node = [
    process.execPath,
    '--import',
    PRINT_USAGE,
    entry('cli'),
    'import',
    'traces.jsonl',
    '--out',
    'out.yaml',
  ];
  const { stdout, stderr } = await execa('sh', ['-c', '"$@"; exit $?', 'sh', ...node], {
    cwd: project.dir,
  });
  assert.match(stdout, /Wrote 25 contracts/);
  const usage = JSON.parse(stderr.split('\n').at(-1)!);
  const mib = Math.round(usage.maxRSS / 1024);
  const seconds = ((usage.userCPUTime + usage.systemCPUTime) / 1e6).toFixed(1);
  console.log(
    `${shape}: ${mib} MiB (limit ${LIMIT_MIB}), ${seconds} s of CPU. ${stdout.split('\n')[0]}`,
  );
  if (mib >= LIMIT_MIB) process.exitCode = 1;
}
