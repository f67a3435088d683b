import { createEmulator } from 'emulate';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startGitHub } from './support/github.ts';
import { REPOSITORY, TOKENS } from './support/rest-api.ts';

const spec = (output: string) => `agent: mock
agentConfig: { script: [{ output: ${output} }] }
contracts:
  - { name: Greets, input: Hi, assertions: [{ must_contain_any: hello }] }
`;
const [GREEN, RED] = [{ 'agent-spec.yaml': spec('hello') }, { 'agent-spec.yaml': spec('bye') }];
const COMMENT = { 'comment-on-pr': true };
const verdicts = (comments: { body: string }[]) => comments.map(({ body }) => body.split(' ')[1]);

describe('the comment', () => {
  it('is one for each matrix leg, and a second round adds none', async () => {
    await using github = await startGitHub(GREEN);
    const pull = github.openPull({});
    for (const files of [GREEN, RED]) {
      pull.commit(files);
      const run = pull.run();
      await Promise.all(['linux', 'macos'].map((os) => run.job(COMMENT, { matrix: { os } })));
      expect(github.results.artifactsOf(run.id)).toHaveLength(2);
    }
    expect(verdicts(pull.comments())).toEqual(['❌', '❌']);
    const legs = pull.comments().map(({ body }) => /· (linux|macos) ·/.exec(body)?.[1]);
    expect(new Set(legs)).toEqual(new Set(['linux', 'macos']));
  });

  it("is found on a later page among people's copies, and a late run leaves it alone", async () => {
    await using github = await startGitHub(GREEN);
    const pull = github.openPull({});
    const { comments } = github.api;
    const write = (body: string) =>
      comments.push({
        id: comments.length + 1,
        issue: 1,
        body,
        user: { login: 'dev', type: 'User' },
      });
    for (let count = 0; count < 120; count++) write('Looks good.');
    const older = pull.run();
    await older.job(COMMENT);
    write(comments[120].body);

    pull.commit(RED);
    await pull.run().job(COMMENT);
    await older.rerun().job(COMMENT);
    expect(verdicts(comments.slice(120))).toEqual(['❌', '✅']);
  });

  it('stops saying that all is well when the spec breaks', async () => {
    await using github = await startGitHub(GREEN);
    const pull = github.openPull({});
    const inputs = { ...COMMENT, 'github-token': TOKENS.user };
    await pull.run().job(inputs);

    pull.commit({ 'agent-spec.yaml': spec('hello').replace('assertions', 'asertions') });
    const step = await pull.run().job(inputs);
    expect(step).toMatchObject({ exitCode: 1, outputs: { verdict: 'unchecked' } });
    expect(step.errors[0]).toMatchObject({ file: 'agent-spec.yaml', line: '4' });
    expect(pull.comments()).toMatchObject([{ body: expect.stringMatching(/^## ❌[^]*asertions/) }]);
  });

  it('waits out a rate limit, and only warns of an outage', async () => {
    await using github = await startGitHub(GREEN);
    const pull = github.openPull({});
    const limit = { message: 'You have exceeded a secondary rate limit' };
    const answers = [{ status: 403, headers: { 'retry-after': '1' }, body: limit }];
    github.api.faults.push((request) => request.startsWith('POST') && answers.pop());
    const run = pull.run();
    expect((await run.job(COMMENT)).warnings).toEqual([]);
    expect(pull.comments()).toHaveLength(1);

    github.api.faults.push(() => ({ status: 502, body: { message: 'Server Error' } }));
    const step = await run.rerun().job(COMMENT);
    expect(step.exitCode).toBe(0);
    expect(step.warnings).toEqual([expect.stringContaining('not in a comment: Server Error')]);
  });

  it('is cut to fit, as is the summary, with failures first', async () => {
    const contract = (name: string, keyword: string) => ({
      name,
      input: '您的退款已完成'.repeat(60),
      sample: 1,
      assertions: ['一', '二', '三'].map((end) => ({ must_contain_all: keyword + end })),
    });
    // Each with a keyword of its own, since failures that are alike are said once.
    const contracts = Array.from({ length: 900 }, (_, at) =>
      contract(`${'退款'.repeat(30)} ${at}`, '发票'.repeat(20) + at),
    );
    await using github = await startGitHub({
      'agent-spec.yaml': JSON.stringify({ agent: 'mock', contracts }, null, 1),
    });
    const pull = github.openPull({});
    const step = await pull.run().job(COMMENT);

    const [{ body }] = pull.comments();
    expect(Buffer.byteLength(body)).toBeLessThanOrEqual(65_536);
    expect(Buffer.byteLength(step.summary)).toBeLessThanOrEqual(1024 * 1024);
    expect(Buffer.byteLength(step.summary)).toBeGreaterThan(900_000);
    for (const text of [body, step.summary])
      expect(text).toMatch(/^## ❌[^]*left out[^]*```sh\n[^`]*\n```/i);
    expect(step.errors).toHaveLength(10);
  });

  it('is posted and updated on an independent emulator of the API', async () => {
    const emulator = await createEmulator({
      service: 'github',
      port: 0,
      seed: {
        tokens: { [TOKENS.user]: { login: 'acme', scopes: ['repo', 'user'] } },
        github: { users: [{ login: 'acme' }], repos: [{ owner: 'acme', name: 'shop' }] },
      },
    });
    onTestFinished(() => emulator.close());
    const url = `http://127.0.0.1:${new URL(emulator.url).port}`;
    const issues = async (path: string, body?: object): Promise<any> => {
      const response = await fetch(`${url}/repos/${REPOSITORY}/issues${path}`, {
        headers: { authorization: `token ${TOKENS.user}`, 'content-type': 'application/json' },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      });
      return response.json();
    };
    await issues('', { title: 'A change' });
    for (let count = 0; count < 100; count++) await issues('/1/comments', { body: 'Looks good.' });

    await using github = await startGitHub(GREEN);
    const pull = github.openPull({});
    for (const files of [GREEN, RED]) {
      pull.commit(files);
      await pull
        .run()
        .job({ ...COMMENT, 'github-token': TOKENS.user }, { env: { GITHUB_API_URL: url } });
    }
    expect(verdicts(await issues('/1/comments?per_page=100&page=2'))).toEqual(['❌']);
  });
});
