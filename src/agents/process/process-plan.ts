import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { whichCommand } from 'which-command';
import { lookUp } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import type { Loopback } from '../../gateway/transports/loopback.ts';
import { secretsInEnvFiles, secretsInVariables } from '../../redaction/variable-secrets.ts';
import type { Environment } from '../../types/environment.ts';
import type { AgentSetting } from '../agent.ts';
import type { CommandLine, ProcessConfig } from '../config-schemas.ts';
import { planKeys } from '../provider-keys.ts';
import { expandAll } from '../variables.ts';
import { loadExeca } from './load-execa.ts';
import { type OwnCode, readOwnCode } from './own-code.ts';
import { findUnroutedClient } from './unrouted-clients.ts';
import { planUpstreams } from './upstreams.ts';

/** How to start a user's program so that its model calls reach the gateway. */
export interface ProcessPlan {
  command: CommandLine;
  cwd: string;
  env: Environment;
  /** For each base-URL variable to point at the gateway, where its calls go from there. */
  upstreams: Map<string, string>;
  /** The user's own variables, in which the gateway finds a cloud's region and credentials. */
  userEnv: Environment;
  missingKeys: string[];
  /** Whether it seems to use a client that only the proxy can catch. */
  goesRound: boolean;
}

/** Each contract prepares its agent, and a run reads the files once. */
const codeOfRun = new WeakMap<AgentSetting, Map<string, OwnCode>>();

export async function planProcess(
  command: CommandLine,
  config: ProcessConfig,
  setting: AgentSetting,
): Promise<ProcessPlan> {
  const cwd = resolve(setting.dir, config.cwd ?? '.');
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(
      `agentConfig.cwd: there is no folder ${config.cwd}. Paths are relative to the spec file.`,
    );
  }
  const own = expandAll(config.env, setting);
  const env: Record<string, string | undefined> = { ...setting.env, ...own.value };
  for (const name of own.missing) {
    setting.warn(`agentConfig.env uses \${${name}}, which is not set.`);
  }
  const words = [command].flat().flatMap((word) => String(word).split(/[\s="']+/));
  const known = lookUp(codeOfRun, setting, () => new Map());
  const code = lookUp(known, JSON.stringify([command, cwd]), () =>
    readOwnCode(typeof command === 'string' ? words : command.map(String), cwd),
  );
  secretsOfCommand(words, cwd, own.value).forEach(setting.addSecret);
  secretsInVariables(code.variables).forEach(setting.addSecret);
  if (config.model !== undefined) env.AGENTSPEC_MODEL = config.model;
  const upstreams = planUpstreams(config, env, setting, code);
  const unrouted = config.proxy === undefined && findUnroutedClient(code, env, upstreams);
  if (unrouted) {
    setting.warn(
      `${unrouted}. Such calls go round the gateway, and are not recorded. To record them, set agentConfig.proxy: true; false ends this warning.`,
    );
  }
  const keys = planKeys(env, setting, { keys: [config.keyEnv ?? []].flat(), code });
  Object.assign(env, keys.changes, loopbackWithoutProxy(env));

  if (typeof command !== 'string') await checkProgram(String(command[0]), cwd, env);
  // Loading it takes a while, which must not count against the first trial.
  await loadExeca();
  const missingKeys = own.missing.length > 0 ? [...new Set(own.missing)] : keys.missing;
  return {
    command,
    cwd,
    env,
    upstreams,
    userEnv: keys.userEnv,
    missingKeys,
    goesRound: Boolean(unrouted),
  };
}

/** A program loads a `.env` from where it runs, from beside its script, or from a path that it is given. */
function secretsOfCommand(words: string[], cwd: string, own: Environment): string[] {
  const files = words.filter((word) => word !== '').map((word) => resolve(cwd, word));
  const folders = new Set([cwd, ...files.filter(existsSync).map(dirname)]);
  return [...secretsInVariables(own), ...[...folders].flatMap(secretsInEnvFiles)];
}

export async function checkProgram(program: string, cwd: string, env: Environment): Promise<void> {
  if (await whichCommand(program, { cwd, path: env.PATH ?? env.Path })) return;
  throw new InputError(
    `the command "${program}" was not found, or is not executable. Install it, or give its path from the folder that it runs in.`,
  );
}

/** Clients send even loopback calls to a proxy, which cannot reach the gateway. */
function loopbackWithoutProxy(env: Environment): Environment {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {};
  const listed = env.no_proxy ?? env.NO_PROXY;
  if (listed === '*') return {};
  const hosts = listed ? `${listed},127.0.0.1` : '127.0.0.1';
  return { no_proxy: hosts, NO_PROXY: hosts };
}

/** Points the plan's base-URL variables at `handle`, and gives the environment to start with. */
export function mountUpstreams(
  plan: ProcessPlan,
  loopback: Loopback,
  handle: (request: Request) => Promise<Response>,
): { env: Environment; unmount: () => void } {
  const env = { ...plan.env };
  const mounts = [...plan.upstreams].map(([variable, upstream]) => {
    const mount = loopback.mount(upstream, handle, plan.userEnv);
    env[variable] = mount.url;
    return mount;
  });
  return { env, unmount: () => mounts.forEach((mount) => mount.unmount()) };
}
