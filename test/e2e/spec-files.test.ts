import { expect, it } from 'vitest';
import { filesIn, good } from '../faults/support.ts';
import { createProject } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';

const mockSaying = (output: string, rest: string) =>
  `agent: mock\nagentConfig: { script: [{ output: "${output}" }] }\n${rest}`;
const GOOD_CONTRACT =
  'contracts:\n  - { name: a, input: hi, assertions: [must_contain_any: hi] }\n';

it.each([
  ['0 404 1.10 007 no', 0],
  ['0 404 1.1 007 no', 1],
  ['0 404 1.10 7 no', 1],
  ['0 404 1.10 007 false', 1],
])('matches unquoted keywords as written, against "%s"', async (output, exitCode) => {
  using project = createProject({
    'agent-spec.yaml': mockSaying(
      output,
      'contracts:\n  - { name: a, input: hi, assertions: [must_contain_all: [0, 404, 1.10, 007, no]] }',
    ),
  });
  expect((await project.test()).exitCode).toBe(exitCode);
});

it.each([
  [
    'assertions indented under input',
    'contracts:\n  - name: a\n    input: hi\n      assertions:\n        - must_contain_any: hi\n',
    /^agent-spec\.yaml:6: /m,
  ],
  [
    'assertions indented under a block of input',
    'contracts:\n  - name: a\n    input: |\n      hi\n      assertions:\n        - must_contain_any: hi\n',
    /^agent-spec\.yaml:\d: .*assertion/m,
  ],
  [
    'assertions misspelt',
    'contracts:\n  - name: a\n    input: hi\n    asertions:\n      - must_contain_any: hi\n',
    /^agent-spec\.yaml:6: .*asertions.*assertions/m,
  ],
  [
    'an included file that does not parse',
    `include: [b*.yaml]\n${GOOD_CONTRACT}`,
    /^broken\.yaml:\d/,
  ],
  ['a mistyped include', `include: [contarcts/*.yaml]\n${GOOD_CONTRACT}`, /:3: .*contarcts\/\*/],
  ['an empty list of contracts', 'contracts: []', /^agent-spec\.yaml:\d: .*contract/],
])('exits 2 for %s, and names the place', async (_what, rest, said) => {
  using project = createProject({
    'agent-spec.yaml': mockSaying('hi', rest),
    'broken.yaml': 'contracts:\n  - name: "unclosed\n',
  });
  expect(await project.test()).toMatchObject({ exitCode: 2, output: expect.stringMatching(said) });
});

it('reads a spec, cassette and baseline with a byte-order mark and CRLF as the plain ones', async () => {
  const spec = `agent: openai
agentConfig:
  model: test-model
  system: |
    Be kind.
    Be brief.
contracts:
  - name: a
    input: |
      one
      two
    assertions:
      - must_contain_any: good
`;
  await using suite = await startSuite(spec, good);
  const { project } = suite;
  await suite.live('--update');
  for (const [file, text] of Object.entries(filesIn(project.dir))) {
    project.write(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  }
  const saved = filesIn(project.path('.agentspec'));
  expect((await suite.keyless('--update')).report).toMatchObject({
    verdict: 'pass',
    baseline: 'compared',
    changes: [],
    drift: [],
    totals: { replayedCalls: 3 },
  });
  expect(filesIn(project.path('.agentspec'))).toEqual(saved);
});

it('finds a Chinese keyword, and gives Chinese names a file each', async () => {
  const assertions = [{ must_contain_any: '退款' }];
  const spec = specOf(['退款', '换货'].map((name) => ({ name, id: undefined, assertions })));
  await using suite = await startSuite(spec, () => chatReply('您的退款已完成'));
  expect((await suite.live()).report.totals.passed).toBe(2);
  expect(Object.keys(filesIn(suite.project.path('.agentspec/agent-spec/cassettes')))).toHaveLength(
    2,
  );
});
