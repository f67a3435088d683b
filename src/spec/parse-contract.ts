import { InputError } from '../base/errors.ts';
import { isObject } from '../base/json.ts';
import type { Contract } from '../types/contract.ts';
import type { ContractInput } from '../types/contract-input.ts';
import type { JsonObject } from '../types/json.ts';
import { buildContract } from './build-contract.ts';
import { readDraft } from './read-draft.ts';
import { Reader } from './schema/reader.ts';
import { nodeOf } from './yaml/node.ts';

/** A contract given in code. It has no file, so its problems have no place. */
export function parseContract(input: ContractInput): Contract {
  const given: unknown = input;
  const node = nodeOf(
    isObject(given) && {
      ...given,
      name: given.name ?? 'contract',
      input: given.input ?? (given.turns === undefined ? '' : undefined),
    },
    { file: 'contract', line: 1 },
  );
  if (node.kind !== 'map') {
    throw new InputError(
      'expected a contract, such as { assertions: [{ must_call_tool: "search" }] }.',
    );
  }

  const reader = new Reader();
  const { problems } = reader;
  if (node.entries.has('cases')) {
    problems.add(
      node,
      'cases makes many contracts. Use runSuite, or pass one contract for each row.',
    );
  }
  for (const key of ['inject', 'user'].filter((each) => node.entries.has(each)))
    problems.add(node, `${key} needs a run of the agent. Use runSuite.`);
  const draft = readDraft(node, 'contract', reader);
  const agentConfig = (draft.fields.agentConfig ?? {}) as JsonObject;
  const contract = buildContract(draft, undefined, { vars: {}, agentConfig }, problems);
  if (problems.isEmpty) return contract;
  throw new InputError(problems.toError().problems.map(({ message }) => ({ message })));
}
