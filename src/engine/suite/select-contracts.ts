import { InputError } from '../../base/errors.ts';
import { clip } from '../../base/format.ts';
import { hashOf } from '../../base/json.ts';
import { nearestName } from '../../base/nearest-name.ts';
import type { Assertion, Contract, Rule, Suite } from '../../types/contract.ts';
import type { JsonObject } from '../../types/json.ts';
import type { RunOptions } from '../../types/options.ts';
import type { ContractReport, RunFacts } from '../../types/report.ts';

export interface Selected {
  contract: Contract;
  position: number;
  hashes: ContractReport['hashes'];
}

type Choice = Pick<RunOptions, 'filter' | 'tag'>;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

/** The contracts that fit a filter and have a tag, as far as any are given. */
export function chooseContracts(suite: Suite, choice: Choice): Contract[] {
  const named = filterContracts(suite, choice.filter);
  const wanted = listFilters(choice.tag);
  if (wanted.length === 0) return named;
  const has = ({ tags = [] }: Contract, tag: string): boolean =>
    tags.some((own) => fold(own).trim() === fold(tag).trim());
  const idle = wanted.find((tag) => !suite.contracts.some((contract) => has(contract, tag)));
  const chosen = named.filter((contract) => wanted.some((tag) => has(contract, tag)));
  if (idle === undefined && chosen.length > 0) return chosen;

  const known = [...new Set(suite.contracts.flatMap(({ tags = [] }) => tags))];
  const advice =
    known.length === 0
      ? 'Give some contracts `tags`, as in `tags: [smoke]`.'
      : `The tags are ${clip(known.join(', '), 300)}.`;
  throw new InputError({
    file: suite.file,
    message:
      idle === undefined
        ? 'no contract fits both the filter and the tag. Leave one of them out.'
        : `no contract has the tag "${idle}". ${advice}`,
  });
}

/** The contracts whose names hold any of the filters, in any case. Each filter must find one. */
function filterContracts(suite: Suite, filter: RunOptions['filter']): Contract[] {
  const filters = listFilters(filter);
  if (filters.length === 0) return suite.contracts;
  const holds = (name: string, text: string): boolean => fold(name).includes(fold(text));
  const names = suite.contracts.map(({ name }) => name);
  const idle = filters.find((text) => !names.some((name) => holds(name, text)));
  if (idle === undefined) {
    return suite.contracts.filter(({ name }) => filters.some((text) => holds(name, text)));
  }
  throw new InputError({
    file: suite.file,
    message: `no contract's name holds "${idle}". Give part of a name, such as "${nearestName(idle, names) ?? names[0]}".`,
  });
}

/** The contract of that very name, or else all whose names hold it. */
export function contractsNamed(suite: Suite, name: string | undefined): Contract[] {
  const exact = suite.contracts.filter((contract) => contract.name === name);
  return exact.length > 0 ? exact : filterContracts(suite, name);
}

/** The filters and tags as a report gives them. */
export function describeFilter({ filter, tag }: Choice): Pick<RunFacts, 'filter' | 'tags'> {
  const tags = listFilters(tag).sort();
  return { filter: listFilters(filter).join(' or ') || null, ...(tags.length > 0 && { tags }) };
}

function listFilters(filter: RunOptions['filter']): string[] {
  return [...new Set([filter ?? []].flat())].filter(Boolean);
}

/** This run's share of the suite, and a hash of the whole that its shards have in common. */
export function selectContracts(
  suite: Suite,
  choice: Choice & Pick<RunOptions, 'shard'> & { only?: ReadonlySet<string> },
): { selected: Selected[]; suiteHash: string } {
  const chosen = chooseContracts(suite, choice).filter(({ id }) => choice.only?.has(id) ?? true);
  const all = chosen.map((contract, position) => ({
    contract,
    position,
    hashes: hashContract(contract),
  }));

  const configHashes = new Map<JsonObject, string>();
  const suiteHash = hashOf([
    suite.agent,
    ...Object.values(describeFilter(choice)),
    all.map(({ contract: { id, skip, quarantine, agentConfig }, hashes }) => {
      if (!configHashes.has(agentConfig)) configHashes.set(agentConfig, hashOf(agentConfig));
      return [id, skip, quarantine, hashes.input, hashes.rules, configHashes.get(agentConfig)];
    }),
  ]);
  const { shard } = choice;
  return {
    selected: shard
      ? all.filter(({ contract }) => shardOf(contract, shard.count) === shard.index)
      : all,
    suiteHash,
  };
}

/** By id, so that a contract stays with its shard's cached recordings when others come and go. */
function shardOf(contract: Contract, count: number): number {
  return (Number.parseInt(hashOf(contract.id).slice(0, 8), 16) % count) + 1;
}

export function hashContract({
  messages,
  turns,
  user,
  vars,
  inject,
  assertions,
  always,
  gate,
}: Contract): Selected['hashes'] {
  const rules = (list: Assertion[]): Rule[] => list.map(({ rule }) => rule);
  return {
    input: hashOf([
      turns.map(({ input }) => input),
      vars,
      ...(inject ?? []).map(({ breakage }) => breakage),
      ...(messages ? [{ messages }] : []),
      ...(user ? [{ user }] : []),
    ]),
    rules: hashOf([
      turns.map((turn) => rules(turn.assertions)),
      rules(assertions),
      rules(always),
      gate,
    ]),
  };
}
