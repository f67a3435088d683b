import { type GitHub, isRefusal, statusOf, withGitHub } from '../github/github-api.ts';
import type { Job } from '../job.ts';
import { log } from '../log.ts';

/** GitHub takes 65,536 characters. This many bytes are safe however it counts, and leave room for the mark. */
export const MAX_COMMENT_BYTES = 65_000;

const MARK = /<!-- agent-spec (\w+) run (\d+) commit (\w+) -->\s*$/;

/** Posts or updates this leg's comment, where the inputs and the event call for one. */
export async function keepComment(job: Job, render: () => string): Promise<void> {
  const { trigger, repo, id, commit } = job.run;
  if (!job.inputs.commentOnPr || job.inputs.shard || trigger.kind !== 'pull-request') return;
  const thread = { ...repo, issue_number: trigger.number };
  const body = `${render().trimEnd()}\n\n<!-- agent-spec ${job.leg} run ${id} commit ${commit} -->`;

  await job.notes.survive('The report is in the summary, but not in a comment', () =>
    withGitHub(job, 'pull-requests: write', async (github) => {
      const { issues } = github.rest;
      const own = await findOwnComment(github, thread, job.leg);
      if (!own) {
        await issues.createComment({ ...thread, body });
      } else if (own.runId > id && own.commit !== commit) {
        log('The comment was left alone: it reports on a later commit.');
      } else {
        await issues.updateComment({ ...repo, comment_id: own.id, body }).catch((thrown) => {
          // Somebody deleted it just now.
          if (statusOf(thrown) !== 404) throw thrown;
          return issues.createComment({ ...thread, body });
        });
      }
    }),
  );
}

async function findOwnComment(
  github: GitHub,
  thread: { owner: string; repo: string; issue_number: number },
  leg: string,
): Promise<{ id: number; runId: number; commit: string } | null> {
  const comments = await github.paginate(github.rest.issues.listComments, {
    ...thread,
    per_page: 100,
  });
  const marked = comments.flatMap(({ id, user, body = '' }) => {
    const [, theirs, runId, commit = ''] = MARK.exec(body) ?? [];
    return theirs === leg ? [{ id, user, runId: Number(runId), commit }] : [];
  });
  if (marked.length === 0) return null;
  // Anybody can paste the mark.
  const login = await ownLogin(github);
  return (
    marked.findLast(({ user }) => (login ? user?.login === login : user?.type === 'Bot')) ?? null
  );
}

/** Null for a workflow's or an app's token, which is no user and may not ask. */
async function ownLogin(github: GitHub): Promise<string | null> {
  try {
    return (await github.rest.users.getAuthenticated()).data.login;
  } catch (thrown) {
    if (isRefusal(thrown)) return null;
    throw thrown;
  }
}
