import { fetchFailureOf, InputError } from '../../base/errors.ts';
import { clip } from '../../base/format.ts';
import { isObject, parseJson } from '../../base/json.ts';
import { patientFetch } from '../../base/patient-fetch.ts';
import { outputOf } from '../git.ts';

const TIMEOUT_MS = 5 * 60_000;
const NAME = /^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/;
/** `https://host/owner/name.git`, `ssh://git@host:22/owner/name` or `git@host:owner/name.git`. */
const REMOTE = /^(?:\w+:\/\/)?(?:[^/]*@)?([^/:]+)(?::\d+(?=\/.*\/))?[/:](.+?)(?:\.git)?\/?$/;

export interface Repository {
  name: string;
  /** GETs a path below the repository's, in GitHub's REST API. */
  get(path: string): Promise<Buffer>;
}

/** The token goes to GitHub's API alone, whatever host the remote names. */
export function openRepository(chosen: string | undefined): Repository {
  const { env } = process;
  const server = env.GITHUB_SERVER_URL || 'https://github.com';
  if (!URL.canParse(server)) throw new InputError('GITHUB_SERVER_URL is not a URL. Unset it.');
  const host = new URL(server).hostname;
  const api = env.GITHUB_API_URL || `https://api.${host}`;
  const name = chosen ?? nameOfOrigin(host);
  if (!NAME.test(name)) throw new InputError(`--repo is "${name}"; expected owner/name`);
  const token =
    env.GH_TOKEN?.trim() ||
    env.GITHUB_TOKEN?.trim() ||
    outputOf('gh', 'auth', 'token', '--hostname', host);
  // An error about a malformed header would quote it.
  if (!token || /[^!-~]/.test(token)) {
    throw new InputError(
      `There is no usable token for ${host}, which gives out artifacts only with one. Run "gh auth login", or set GH_TOKEN to a token that may read Actions and pull requests.`,
    );
  }

  async function get(path: string): Promise<Buffer> {
    const headers = { authorization: `Bearer ${token}`, accept: 'application/vnd.github+json' };
    let status: number, body: Buffer;
    try {
      // An artifact is a redirect to another host, and fetch leaves the token out when it follows that.
      const response = await patientFetch(fetch)(`${api}/repos/${name}${path}`, {
        headers,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      [status, body] = [response.status, Buffer.from(await response.arrayBuffer())];
    } catch (cause) {
      throw new InputError(`${host} could not be reached (${fetchFailureOf(cause)}). Try again.`);
    }
    if (status === 200) return body;
    const answer = parseJson(body.toString());
    const said = isObject(answer) && typeof answer.message === 'string' ? answer.message : '';
    throw new InputError(
      `GitHub answered ${`${status} ${clip(said, 200)}`.trim()} for ${name}${path.replace(/\?.*/, '')}. ${adviceFor(status, said)}`,
    );
  }
  return { name, get };
}

function adviceFor(status: number, said: string): string {
  if (status === 401)
    return 'The token is wrong or has expired. Run "gh auth login", or set GH_TOKEN.';
  if (status === 410) return 'The artifact has expired. Run the workflow again.';
  if ((status !== 403 && status !== 404) || /rate limit/i.test(said)) return 'Try again later.';
  return "Check that it exists, and that the token may read the repository's Actions and pull requests.";
}

function nameOfOrigin(host: string): string {
  const wayOut = 'Name the repository with --repo owner/name.';
  const url = outputOf('git', 'remote', 'get-url', 'origin');
  if (url === null) throw new InputError(`This folder has no git remote named origin. ${wayOut}`);
  const [, itsHost = '', name = ''] = REMOTE.exec(url) ?? [];
  if ([host, `ssh.${host}`].includes(itsHost.toLowerCase()) && NAME.test(name)) return name;
  // The address is not quoted, as it may hold a password.
  throw new InputError(`The remote origin is not a repository on ${host}. ${wayOut}`);
}
