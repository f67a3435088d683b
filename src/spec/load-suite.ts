import { dirname, resolve } from 'node:path';
import type * as z from 'zod';
import { listAdapters, noSuchAgent } from '../agents/registry.ts';
import { InputError } from '../base/errors.ts';
import { displayPath, readText } from '../base/files.ts';
import { hashOf } from '../base/json.ts';
import { nearestName } from '../base/nearest-name.ts';
import type { Contract, Suite } from '../types/contract.ts';
import { AgentConfigs } from './agent-config.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { ContractLoader } from './load-contracts.ts';
import type { Problems } from './problems.ts';
import { defaultsSchema } from './schema/contract-schema.ts';
import { Reader } from './schema/reader.ts';
import { expectationOf } from './schema/schema-shape.ts';
import { toServices } from './schema/services-schema.ts';
import { contractList, includedSchema, suiteSchema } from './schema/suite-schema.ts';
import { childOf, childrenOf, type MapNode, type SpecNode } from './yaml/node.ts';
import { parseYaml } from './yaml/parse-yaml.ts';

const DEFAULT_CONCURRENCY = 8;

export type LoadedSuite = Suite & { warnings: string[]; caseFiles: string[] };

interface LoadOptions {
  config: string;
  cwd: string;
  /** Runs in place of the spec's. */
  agent?: string;
  /** Laid over every contract's `agentConfig`, but not the judge's or the simulated user's. */
  model?: string;
}

/** Rejects with one InputError that holds every problem of the suite. */
export async function loadSuite(options: LoadOptions): Promise<LoadedSuite> {
  const reader = new Reader();
  try {
    const suite = await readSuite(options, reader);
    if (reader.problems.isEmpty)
      return { ...suite, warnings: reader.problems.warnings, caseFiles: [...reader.caseFiles] };
  } catch (thrown) {
    reader.problems.absorb(thrown);
  }
  throw reader.problems.toError();
}

async function readSuite(options: LoadOptions, reader: Reader): Promise<Suite> {
  const { cwd, model } = options;
  const path = resolve(cwd, options.config);
  const dir = dirname(path);
  const root = readTopLevel(path, cwd, suiteSchema, reader);
  const { values } = reader.fields(root, suiteSchema, { nested: ['contracts', 'defaults'] });
  const declared = values.agent ?? '';
  const agent = options.agent ?? declared;
  checkTopLevel(root, values, reader);
  if (!root.entries.has('setup')) {
    if (agent === declared) checkAgentName(childOf(root, 'agent'), reader);
    for (const key of ['judge', 'simulatedUser'])
      checkAgentName(childOf(childOf(root, key), 'agent'), reader);
  }

  const configs = new AgentConfigs({ declared, running: agent, model }, reader, 'agentConfig');
  const loader = new ContractLoader({ root, folders: { cwd, dir }, configs, reader });
  await loader.add(contractsIn(root, reader));
  const include = values.include === undefined ? undefined : root.entries.get('include');
  for (const included of include ? await findIncluded(include, dir, path, reader.problems) : []) {
    await loader.add(readIncluded(included, cwd, reader));
  }
  if (loader.contracts.length === 0 && reader.problems.isEmpty) {
    reader.problems.add(
      root.entries.get('contracts') ?? root,
      'there are no contracts, so nothing would be tested. List one under `contracts`, with a name, an input and assertions.',
    );
  }

  checkInjectedServices(loader.contracts, childOf(root, 'services'), reader);

  const simulatedUser = readHelper('simulatedUser', values.simulatedUser?.agent, root, reader);
  const player = simulatedUser && playerOf(simulatedUser);
  for (const { user } of loader.contracts) if (user && player) user.player = player;

  const {
    match = 'strict',
    ignore = [],
    redact = [],
    maxAge = null,
    write = 'always',
  } = values.cassettes ?? {};
  return {
    file: root.file,
    dir,
    agent,
    overrides: {
      agent: agent === declared ? null : agent,
      model: configs.changedModel ? (model ?? null) : null,
    },
    setup: values.setup ?? null,
    beforeEach: values.beforeEach ?? null,
    afterEach: values.afterEach ?? null,
    concurrency: values.concurrency ?? DEFAULT_CONCURRENCY,
    judge: readHelper('judge', values.judge?.agent, root, reader),
    simulatedUser: agent === 'mock' && declared !== 'mock' ? null : simulatedUser,
    cassettes: { match, ignore, redact, maxAgeMs: maxAge, write },
    services: toServices(values.services),
    network: values.network ?? 'open',
    pricing: values.pricing ?? {},
    budget: { tokens: values.budget?.tokens ?? null, cost: values.budget?.cost ?? null },
    contracts: loader.contracts,
  };
}

function checkInjectedServices(
  contracts: readonly Contract[],
  services: SpecNode | undefined,
  { problems }: Reader,
): void {
  const declared = services?.kind === 'map' ? [...services.entries.keys()] : [];
  for (const { breakage, file, line } of new Set(contracts.flatMap(({ inject = [] }) => inject))) {
    if (breakage.kind !== 'service' || declared.includes(breakage.service)) continue;
    const nearest = nearestName(breakage.service, declared);
    const advice = nearest ? `Did you mean "${nearest}"?` : 'Add it under `services`.';
    problems.add(
      { file, line },
      `inject names the service "${breakage.service}", which is not declared. ${advice}`,
    );
  }
}

function readTopLevel(path: string, cwd: string, schema: z.ZodObject, reader: Reader): MapNode {
  const file = displayPath(path, cwd);
  const text = readText(path, MAX_FILE_BYTES);
  if (text === null) {
    throw new InputError({
      file,
      message: 'no such file. Write one with `agentspec init`, or name another with --config.',
    });
  }
  const root = parseYaml(text, { file, line: 1 }, reader.problems);
  if (root?.kind !== 'map') {
    const found = !root ? 'is empty' : root.kind === 'list' ? 'holds a list' : 'holds plain text';
    const message = `this file ${found}; expected ${expectationOf(schema)}.`;
    throw new InputError({ file, line: root?.line ?? 1, message });
  }
  reader.hasRequired(root, schema);
  return root;
}

function readIncluded(path: string, cwd: string, reader: Reader): SpecNode[] {
  try {
    const root = readTopLevel(path, cwd, includedSchema, reader);
    reader.fields(root, includedSchema, { nested: ['contracts'] });
    return contractsIn(root, reader);
  } catch (thrown) {
    reader.problems.absorb(thrown);
    return [];
  }
}

function contractsIn(root: MapNode, reader: Reader): SpecNode[] {
  const list = root.entries.get('contracts');
  if (list && list.kind !== 'list') reader.mismatch(list, 'contracts', contractList);
  return list?.kind === 'list' ? list.items : [];
}

function checkTopLevel(
  root: MapNode,
  values: Partial<z.output<typeof suiteSchema>>,
  reader: Reader,
): void {
  const defaults = root.entries.get('defaults');
  if (defaults && defaults.kind !== 'map') reader.mismatch(defaults, 'defaults', defaultsSchema);

  const cost = childOf(root.entries.get('budget'), 'cost');
  const pricing = root.entries.get('pricing');
  if (cost && (!pricing || (values.pricing && Object.keys(values.pricing).length === 0))) {
    reader.problems.add(
      cost,
      'budget.cost could never be reached, since no price is built in. Add `pricing` for your models, or use budget.tokens.',
    );
  }
}

/** A setup module may register any name, and a path is looked up when its module is loaded. */
function checkAgentName(node: SpecNode | undefined, reader: Reader): void {
  if (node?.kind !== 'scalar' || !/^[\w-]+$/.test(node.text)) return;
  if (listAdapters().some(({ name }) => name === node.text)) return;
  reader.problems.add(node, noSuchAgent(node.text));
}

/** Another model as the user is another input. Where it is reached, and with what key, is not. */
function playerOf({ agent, agentConfig }: NonNullable<Suite['simulatedUser']>): string {
  const isAccess = (key: string): boolean => /^(baseURL|url|apiKey(Env)?|headers)$/.test(key);
  return hashOf([
    agent,
    Object.fromEntries(Object.entries(agentConfig).filter(([key]) => !isAccess(key))),
  ]);
}

function readHelper(
  key: 'judge' | 'simulatedUser',
  agent: string | undefined,
  root: MapNode,
  reader: Reader,
): Suite['judge'] {
  if (agent === undefined) return null;
  const node = root.entries.get(key) ?? root;
  const configs = new AgentConfigs(
    { declared: agent, running: agent, model: undefined },
    reader,
    `${key}.agentConfig`,
  );
  return { agent, agentConfig: configs.resolve([childOf(node, 'agentConfig')], node) };
}

/** The absolute paths that `include` names, each once, in an order that is the same on every disk. */
async function findIncluded(
  include: SpecNode,
  dir: string,
  specPath: string,
  problems: Problems,
): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const globs = [include, ...childrenOf(include)].filter((node) => node.kind === 'scalar');
  const isExclusion = (pattern: string): boolean => /^!(?!\()/.test(pattern);
  const exclusions = globs.map(({ text }) => text).filter(isExclusion);

  const found = new Set<string>();
  for (const node of globs.filter(({ text }) => !isExclusion(text))) {
    const matches = await glob([node.text, ...exclusions], {
      cwd: dir,
      expandDirectories: false,
      ignore: node.text.includes('node_modules') ? [] : ['**/node_modules/**'],
    });
    const paths = matches
      .sort()
      .map((match) => resolve(dir, match))
      .filter((path) => path !== specPath);
    if (paths.length === 0) {
      problems.add(
        node,
        `include "${node.text}" matches no file. Globs are relative to the spec file, and use forward slashes.`,
      );
    }
    for (const path of paths) found.add(path);
  }
  return [...found];
}
