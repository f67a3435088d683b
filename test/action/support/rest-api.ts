import { type Answer, type Call, serve } from './http.ts';

export const REPOSITORY = 'acme/shop';
export const FORK = 'visitor/shop';
export const TOKENS = {
  write: 'ghs_standInWrite',
  read: 'ghs_standInRead',
  user: 'ghp_standInUser',
};

export interface Pull {
  number: number;
  state: 'open' | 'closed';
  body?: string;
  labels: { name: string }[];
  head: { ref: string; sha: string; repo: { full_name: string } };
  base: { ref: string; sha: string };
  merged_at: string | null;
}

interface ListedRun {
  id: number;
  event: string;
  head_sha: string;
  head_branch?: string;
  head_repository: { full_name: string };
  conclusion?: string;
}

const BOT = { login: 'github-actions[bot]', type: 'Bot' };
const USER = { login: 'release-user', type: 'User' };
const fail = (status: number, message: string): Answer => ({ status, body: { message } });
const FORBIDDEN = fail(403, 'Resource not accessible by integration');

/** The part of GitHub's REST API that the Action calls. */
export async function startRestApi(
  results: {
    artifactsOf(runId: number): { id: number; name: string; expired?: boolean }[];
    blobUrl(artifact: { id: number }): string;
  },
  /** A commit and its ancestors, each on a line with its parents. */
  history: (sha: string) => string,
) {
  const comments: { id: number; issue: number; body: string; user: typeof BOT }[] = [];
  const pulls: Pull[] = [];
  const runs: ListedRun[] = [];
  /** The pull request that brought a commit. As in the API since 2026-03-10, it does not name the commit. */
  const merges = new Map<string, Pull>();
  /** Each is asked first, and may answer in the API's place. */
  const faults: ((request: string) => Answer | false | undefined)[] = [];

  const pull = (number: string) => pulls.find((candidate) => candidate.number === Number(number));
  const matching = (url: URL, fields: Record<string, string>) =>
    Object.entries(fields).every(
      ([name, value]) => (url.searchParams.get(name) ?? value) === value,
    );

  function addPull(fields: Pick<Pull, 'head' | 'base' | 'body'>) {
    const open = { state: 'open', merged_at: null } as const;
    pulls.push({ number: pulls.length + 1, labels: [], ...open, ...fields });
    return pulls.at(-1)!;
  }

  function page({ url }: Call, items: unknown[], key?: string): Answer {
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
    const number = Number(url.searchParams.get('page') ?? 1);
    const slice = items.slice((number - 1) * size, number * size);
    url.searchParams.set('page', String(number + 1));
    return {
      headers: number * size < items.length ? { link: `<${url.href}>; rel="next"` } : {},
      body: key ? { total_count: items.length, [key]: slice } : slice,
    };
  }

  const listRuns = (call: Call) =>
    page(
      call,
      runs
        .filter(({ event, head_sha, head_branch = '' }) =>
          matching(call.url, { event, head_sha, branch: head_branch }),
        )
        .toReversed(),
      'workflow_runs',
    );

  const routes: Record<string, (call: Call, id: string, user: typeof BOT) => Answer> = {
    'GET ': () => ({ body: { full_name: REPOSITORY, default_branch: 'main' } }),
    'GET /user': (_call, _id, user) => (user === BOT ? FORBIDDEN : { body: user }),
    'GET /issues/:id/comments': (call, id) =>
      page(
        call,
        comments.filter(({ issue }) => issue === Number(id)),
      ),
    'POST /issues/:id/comments'({ json: { body } }, id, user) {
      comments.push({ id: comments.length + 1, issue: Number(id), body, user });
      return { status: 201, body: comments.at(-1) };
    },
    'PATCH /issues/comments/:id': ({ json }, id) => ({
      body: Object.assign(
        comments.find((comment) => comment.id === Number(id))!,
        json,
      ),
    }),
    'GET /pulls/:id': (_call, id) => ({ body: pull(id) }),
    'PATCH /pulls/:id': ({ json }, id) => ({ body: Object.assign(pull(id)!, json) }),
    'GET /pulls': (call) =>
      page(
        call,
        pulls.filter(({ state, head, base }) =>
          matching(call.url, { state, head: `acme:${head.ref}`, base: base.ref }),
        ),
      ),
    'POST /pulls': ({ json: { head, base, body } }) => ({
      status: 201,
      body: addPull({
        body,
        head: { ref: head, sha: '', repo: { full_name: REPOSITORY } },
        base: { ref: base, sha: '' },
      }),
    }),
    'GET /commits'(call) {
      const lines = history(call.url.searchParams.get('sha')!);
      const commits = lines.split('\n').map((line) => line.split(' ').map((sha) => ({ sha })));
      return page(
        call,
        commits.map(([commit, ...parents]) => ({ ...commit, parents })),
      );
    },
    'GET /commits/:id/pulls': (call, sha) => page(call, merges.has(sha) ? [merges.get(sha)] : []),
    'GET /actions/runs': listRuns,
    'GET /actions/workflows/7/runs': listRuns,
    'GET /actions/runs/:id': () => ({ body: { workflow_id: 7 } }),
    'GET /actions/runs/:id/artifacts': (call, runId) =>
      page(
        call,
        results
          .artifactsOf(Number(runId))
          .map(({ id, name, expired = false }) => ({ id, name, expired }))
          .toReversed(),
        'artifacts',
      ),
    'GET /actions/artifacts/:id/zip': (_call, id) => ({
      status: 302,
      headers: { location: results.blobUrl({ id: Number(id) }) },
    }),
  };

  const server = await serve((call) => {
    const token = call.raw.headers.authorization?.split(' ')[1] ?? '';
    if (!Object.values(TOKENS).includes(token)) return fail(401, 'Bad credentials');
    const request = `${call.method} ${call.url.pathname.replace(`/repos/${REPOSITORY}`, '')}`;
    const fault = faults.map((ask) => ask(request)).find(Boolean);
    if (fault) return fault;
    if (token === TOKENS.read && call.method !== 'GET') return FORBIDDEN;
    if (call.json?.body?.length > 65_536) return fail(422, 'Body is too long');
    for (const [route, answer] of Object.entries(routes)) {
      const match = new RegExp(`^${route.replace(':id', '(\\w+)')}$`).exec(request);
      if (match) return answer(call, match[1], token === TOKENS.user ? USER : BOT);
    }
    return fail(404, 'Not Found');
  });
  return { ...server, comments, pulls, runs, merges, faults, addPull };
}
