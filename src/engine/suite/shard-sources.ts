import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pythonFunction } from '../../agents/worker/python.ts';
import { displayPath, MIB } from '../../base/files.ts';
import { canonicalJson, hashOf } from '../../base/json.ts';
import { filesOfCheck } from '../../checks/assertions/custom.ts';
import { listAssertions } from '../../checks/registry.ts';
import type { Suite } from '../../types/contract.ts';
import type { Environment } from '../../types/environment.ts';
import type { JsonObject } from '../../types/json.ts';
import type { ShardSources } from '../../types/report.ts';

/** A command may also name a file that it writes, such as a log, which is no part of the agent. */
const SCRIPT = /\.([cm]?[jt]sx?|py|rb|php|go|(ba)?sh|ps1)$/;

/** What decides the agent and its checks besides the contracts' text, for `merge` to compare. */
export function shardSources(suite: Suite, env: Environment): ShardSources {
  const { dir, setup, beforeEach, afterEach, judge, cassettes, pricing, contracts } = suite;
  const configs = [...new Set(contracts.map(({ agentConfig }) => agentConfig))];
  const helpers = [judge, suite.simulatedUser].filter((helper) => helper !== null);
  configs.push(...helpers.map(({ agentConfig }) => agentConfig));
  const checks = contracts
    .flatMap((contract) => listAssertions(contract))
    .flatMap(({ rule }) => (rule.kind === 'custom' ? filesOfCheck(rule) : []));
  const named = [
    ...texts([
      suite.agent,
      helpers.map(({ agent }) => agent),
      setup,
      checks,
      scriptsIn([beforeEach, afterEach]),
    ]),
    ...configs.flatMap(filesOf),
  ].map((name) => pythonFunction(name)?.file ?? name);
  const files = [...new Set(named.map((name) => resolve(dir, name)))].filter(isFile);
  const variables = new Set(canonicalJson(configs).match(/\$\{\w+\}/g));
  const timeouts = contracts.map(({ timeoutMs }) => timeoutMs);

  return {
    required: Object.fromEntries([
      [
        "the spec's settings",
        hashOf([setup, beforeEach, afterEach, judge, cassettes, pricing, timeouts]),
      ],
      ...files.map((path) => [displayPath(path, dir), hashFile(path)] as const),
    ]),
    expected: Object.fromEntries([
      ['the files that git tracks', hashTracked(dir)],
      // A value may be a secret, so too little of its hash is kept to confirm a guess.
      ...[...variables].map(
        (name) => [name, hashOf(env[name.slice(2, -1)] ?? '').slice(0, 2)] as const,
      ),
    ]),
  };
}

function filesOf({ systemFile, toolHandlers, command, start, cwd }: JsonObject): string[] {
  const scripts = scriptsIn([command, start]);
  return texts([
    systemFile,
    toolHandlers,
    scripts.map((name) => (typeof cwd === 'string' ? join(cwd, name) : name)),
  ]);
}

function scriptsIn(commands: unknown[]): string[] {
  return texts(commands)
    .flatMap((text) => [text, ...text.split(/[\s'";&|=]+/)])
    .filter((word) => SCRIPT.test(word));
}

function texts(values: unknown[]): string[] {
  return values.flat().filter((value) => typeof value === 'string');
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A checkout on Windows may have other line ends for the same commit. */
function hashFile(path: string): string {
  return hashOf(readFileSync(path, 'latin1').replaceAll('\r\n', '\n'));
}

/** Covers what the named files import or read. A shard itself changes only cassettes. */
function hashTracked(cwd: string): string {
  const git = (...args: string[]): string =>
    spawnSync('git', [...args, '--', ':/', ':(top,glob,exclude)**/cassettes/*.json'], {
      cwd,
      encoding: 'latin1',
      maxBuffer: 256 * MIB,
    }).stdout;
  return hashOf([git('ls-files', '--stage'), git('diff-files', '--patch')]);
}
