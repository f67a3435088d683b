import { InputError } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { nearestName } from '../../base/nearest-name.ts';
import type { Assertion, Contract, Rule, Suite } from '../../types/contract.ts';
import type { JsonObject } from '../../types/json.ts';
import type { RunOptions } from '../../types/options.ts';
import type { ContractReport } from '../../types/report.ts';

export interface Selected {
  contract: Contract;
  position: number;
  hashes: ContractReport['hashes'];
}

/** The contracts whose names hold any of the filters, in any case. Each filter must find one. */
function filterContracts(suite: Suite, filter: RunOptions['filter']): Contract[] {
  const filters = listFilters(filter);
  if (filters.length === 0) return suite.contracts;
  const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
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

/** The filters as a report gives them. */
export function describeFilter(filter: RunOptions['filter']): string | null {
  return listFilters(filter).join(' or ') || null;
}

function listFilters(filter: RunOptions['filter']): string[] {
  return [...new Set([filter ?? []].flat())].filter(Boolean);
}

/** This run's share of the suite, and a hash of the whole that its shards have in common. */
export function selectContracts(
  suite: Suite,
  choice: Pick<RunOptions, 'filter' | 'shard'> & { only?: ReadonlySet<string> },
): { selected: Selected[]; suiteHash: string } {
  const chosen = filterContracts(suite, choice.filter).filter(
    ({ id }) => choice.only?.has(id) ?? true,
  );
  const all = chosen.map((contract, position) => ({
    contract,
    position,
    hashes: hashContract(contract),
  }));

  const configHashes = new Map<JsonObject, string>();
  const suiteHash = hashOf([
    suite.agent,
    describeFilter(choice.filter),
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
    ]),
    rules: hashOf([
      turns.map((turn) => rules(turn.assertions)),
      rules(assertions),
      rules(always),
      gate,
    ]),
  };
}
