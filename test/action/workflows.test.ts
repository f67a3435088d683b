import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../support/project.ts';

/** The operators that the examples use mean the same in JavaScript. */
const evaluate = (text: string, contexts: object) =>
  text.replace(/\$\{\{(.*?)\}\}/g, (_match, code) => String(runInNewContext(code, contexts)));

const read = (file: string): any => load(readFileSync(join(ROOT, file), 'utf8'));

describe.each(globSync('examples/github-action-*.yml', { cwd: ROOT }))('%s', (file) => {
  const { concurrency, jobs, permissions } = read(file);
  let lastId = 0;
  function start(event_name: string, event: object, ref = 'refs/pull/5/merge') {
    const github = { event_name, event, ref, run_id: ++lastId + 1000 };
    return {
      group: evaluate(concurrency.group, { github }),
      cancels: evaluate(concurrency['cancel-in-progress'], { github }) === 'true',
    };
  }
  const pull = (action: string, ref?: string) =>
    start('pull_request', { action, number: 5, label: action.includes('label') ? {} : null }, ref);

  it('lets only a new commit cancel a run of its pull request', () => {
    const sameCommit = ['opened', 'labeled', 'labeled', 'unlabeled'].map((action) => pull(action));
    expect(new Set(sameCommit.map(({ group }) => group)).size).toBe(4);
    expect(pull('reopened').cancels).toBe(false);
    expect(pull('synchronize')).toEqual({ group: sameCommit[0].group, cancels: true });
  });

  it("keeps a label on a merged pull request out of main's group", () => {
    const main = 'refs/heads/main';
    expect(start('push', {}, main)).toEqual({ ...start('push', {}, main), cancels: false });
    expect(pull('labeled', main).group).not.toBe(start('push', {}, main).group);
  });

  it('proposes the baseline to a protected branch, and pushes it to any other', () => {
    const updates = Object.values<any>(jobs).flatMap((job) =>
      job.steps
        .filter((step: any) => step.with?.['update-baseline'])
        .map((step: any) => [job, step.with]),
    );
    expect(updates).not.toEqual([]);
    for (const [job, inputs] of updates.filter(([, { storage }]) => storage !== 'cache')) {
      const modes = [true, false].map((ref_protected) =>
        evaluate(inputs['commit-mode'], { github: { ref_protected } }),
      );
      expect(modes).toEqual(['pull-request', 'push']);
      expect(job.permissions ?? permissions).toMatchObject({
        contents: 'write',
        'pull-requests': 'write',
      });
    }
  });
});

it('gives a verdict on cancelled shards, since a skipped check passes, but no comment', () => {
  const { verdict } = read('examples/github-action-shards.yml').jobs;
  const comments = (result: string) =>
    evaluate(verdict.steps.at(-1).with['comment-on-pr'], { needs: { shard: { result } } });
  expect(verdict.if).toBe('always()');
  expect(['success', 'failure', 'cancelled'].map(comments)).toEqual(['true', 'true', 'false']);
});
