import { setTimeout } from 'node:timers/promises';
import type { getOctokit } from '@actions/github';
import { messageOf } from '../../base/errors.ts';
import type { Job } from '../job.ts';

export type GitHub = ReturnType<typeof getOctokit>;

const TIMEOUT_MS = 30_000;
const LONGEST_WAIT_S = 60;

interface RequestError {
  status?: number;
  response?: { headers: Record<string, string | undefined> };
}

/** Calls the REST API. A refusal is reworded to name `permission`, which is what the work needs. */
export async function withGitHub<T>(
  { inputs, run }: Job,
  permission: string,
  work: (github: GitHub) => Promise<T>,
): Promise<T> {
  if (!inputs.token) throw new Error('the input github-token is empty.');
  const { getOctokit } = await import('@actions/github');
  const github = getOctokit(inputs.token);
  github.hook.wrap('request', async (request, options) => {
    const send = async () => {
      options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
      return request(options);
    };
    try {
      return await send();
    } catch (thrown) {
      const wait = Number((thrown as RequestError).response?.headers['retry-after']);
      if (!isRateLimit(thrown) || !(wait <= LONGEST_WAIT_S)) throw thrown;
      await setTimeout(wait * 1000);
      return send();
    }
  });

  try {
    return await work(github);
  } catch (cause) {
    if (!isRefusal(cause)) throw cause;
    const advice =
      run.trigger.kind === 'pull-request' && run.trigger.fromFork
        ? "a fork's token is read-only"
        : `give the job the permission ${permission}`;
    throw new Error(`${advice} (GitHub said: ${messageOf(cause)}).`, { cause });
  }
}

export function statusOf(thrown: unknown): number | undefined {
  return (thrown as RequestError).status;
}

export function isRefusal(thrown: unknown): boolean {
  return statusOf(thrown) === 403 && !isRateLimit(thrown);
}

/** GitHub answers a rate limit with 403 as well as with 429. */
function isRateLimit(thrown: unknown): boolean {
  const status = statusOf(thrown);
  return status === 429 || (status === 403 && /rate limit/i.test(messageOf(thrown)));
}
