import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lookUp } from '../../base/collections.ts';
import type { Environment } from '../../types/environment.ts';
import { createAuthority } from './authority.ts';
import { NODE_PRELOAD } from './node-preload.ts';
import { usersProxy } from './pass-on.ts';
import { startProxyServer } from './proxy-server.ts';
import { Router, type Routes, type Trials } from './router.ts';
import { bundlesFor } from './trust.ts';

/** A program, as it would start without the proxy. */
interface Program extends Pick<Routes, 'providers' | 'catchesProviders'> {
  env: Environment;
  cwd: string;
}

/**
 * Opens a port for one process, so that its calls reach its own trials. `given` is the program's
 * environment with agent-spec's addresses in it, such as the gateway's. `env` is to be laid over it.
 */
export type OpenProxy = (
  trials: Trials,
  given: Environment,
) => Promise<{ env: Environment; close(): void }>;

export interface RunProxy {
  prepare(program: Program): OpenProxy;
  close(): void;
}

/** What a run's proxied processes share: an authority, a password and the files that they read. */
export async function startRunProxy(
  setting: Pick<Partial<Routes>, 'services'> &
    Pick<Routes, 'warn'> & { addSecret(value: string): void },
): Promise<RunProxy> {
  const { services, warn } = setting;
  const authority = await createAuthority();
  const identities = new Map<string, ReturnType<typeof authority.identityOf>>();
  const identityOf = (host: string): ReturnType<typeof authority.identityOf> =>
    lookUp(identities, host, () => authority.identityOf(host));
  const password = randomBytes(16).toString('hex');
  setting.addSecret(password);

  const folder = mkdtempSync(join(tmpdir(), 'agentspec-proxy-'));
  const files = new Map<string, string>();
  const fileOf = (content: string, extension: string): string =>
    lookUp(files, content, () => {
      const path = join(folder, `${files.size}.${extension}`);
      writeFileSync(path, content);
      return path;
    });
  const prepared = new Map<string, Environment>();

  function variablesFor({ env, cwd }: Program): Environment {
    const bundles = bundlesFor(env, cwd, authority.certificate);
    const preload = `--require ${JSON.stringify(fileOf(NODE_PRELOAD, 'cjs'))}`;
    return {
      ...Object.fromEntries(bundles.map(([name, bundle]) => [name, fileOf(bundle, 'pem')])),
      // Nothing is exempt, not even loopback, where services often are. The user's list applies later.
      ...inBothCases('no_proxy', ''),
      NODE_USE_ENV_PROXY: '1',
      NODE_OPTIONS: `${preload} ${env.NODE_OPTIONS ?? ''}`.trim(),
    };
  }

  return {
    prepare(program) {
      const routes = { ...program, services, warn, usersProxy: usersProxy(program.env) };
      // Each contract prepares its agent, and most have the same environment.
      const key = JSON.stringify([program.cwd, program.env]);
      const variables = lookUp(prepared, key, () => variablesFor(program));
      return async (trials, given) => {
        const router = new Router(routes, trials);
        const { url, close } = await startProxyServer({ router, password, identityOf, warn });
        router.addOwn(url);
        for (const [name, value = ''] of Object.entries(given)) {
          if (value !== program.env[name]) router.addOwn(value);
        }
        const addresses = ['http_proxy', 'https_proxy', 'all_proxy'].map((name) =>
          inBothCases(name, url),
        );
        return { env: Object.assign({}, variables, ...addresses) as Environment, close };
      };
    },
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}

function inBothCases(name: string, value: string): Environment {
  return { [name]: value, [name.toUpperCase()]: value };
}
