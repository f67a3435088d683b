import { formatCount } from '../base/format.ts';
import { listAssertions } from '../checks/registry.ts';
import type { Assertion, Contract } from '../types/contract.ts';
import { idFromName } from './contract-id.ts';
import { MAX_ASSERTIONS, MAX_TURNS } from './limits.ts';
import { lintContract } from './lint-contract.ts';
import type { Problems } from './problems.ts';
import type { Draft } from './read-draft.ts';
import { readGate } from './read-gate.ts';
import { contractSchema } from './schema/contract-schema.ts';
import { isWritten } from './schema/reader.ts';
import { placeOf } from './yaml/node.ts';

const DEFAULT_MAX_TURNS = 10;
const DEFAULT_TIMEOUT_MS = 5 * 60_000;

/** Lays a contract over `defaults`. The result means nothing once a problem has been added. */
export function buildContract(
  own: Draft,
  defaults: Draft | undefined,
  { vars, agentConfig }: Pick<Contract, 'vars' | 'agentConfig'>,
  problems: Problems,
): Contract {
  const { node } = own;
  const fields = { ...defaults?.fields, ...own.fields };
  const name = fields.name?.trim() ?? '';
  const inject = own.inject ?? defaults?.inject ?? [];
  const tags = [defaults, own].flatMap((draft) => draft?.fields.tags ?? []);
  const contract: Contract = {
    name,
    id: fields.id?.normalize('NFC') ?? idFromName(name),
    file: node.file,
    line: node.line,
    ...conversationOf(fields, own.turns.length > 0 ? own.turns : (defaults?.turns ?? [])),
    ...(fields.user && {
      user: { goal: fields.user.goal, maxTurns: fields.user.maxTurns ?? DEFAULT_MAX_TURNS },
    }),
    assertions: inherit(defaults?.assertions ?? [], own.assertions),
    always: [...(defaults?.always ?? []), ...own.always],
    gate: readGate(own, defaults, problems),
    timeoutMs: fields.timeout ?? DEFAULT_TIMEOUT_MS,
    skip: fields.skip ?? false,
    quarantine: fields.quarantine ?? false,
    ...(tags.length > 0 && { tags }),
    vars,
    agentConfig,
    ...(inject.length > 0 && { inject }),
    ...(fields.beforeEach && { beforeEach: fields.beforeEach }),
    ...(fields.afterEach && { afterEach: fields.afterEach }),
  };

  const assertions = listAssertions(contract);
  const has = (key: string): boolean =>
    [own, defaults].some((draft) => draft && isWritten(draft.node, contractSchema, key));
  if (!has('name')) {
    problems.add(placeOf(node), 'this contract has no name. Add one, as in `name: Finds trains`.');
  }
  if (contract.user && contract.user.maxTurns <= contract.turns.length) {
    problems.add(
      node,
      `user.maxTurns is ${contract.user.maxTurns} and counts the written turns, so the user would never speak. Make it at least ${contract.turns.length + 1}.`,
    );
  }
  const hasWrongMessages = has('messages') && !fields.messages;
  if (!['input', 'turns', 'user'].some(has) && contract.turns.length === 0 && !hasWrongMessages) {
    problems.add(
      placeOf(node),
      "this contract has no input. Add the user's message as `input`, or a conversation as `turns`.",
    );
  }
  // A part that was wrong is left out of its draft, and must not be called missing as well.
  if (own.valid && defaults?.valid !== false && assertions.length === 0) {
    problems.add(
      placeOf(node),
      'this contract has no assertion, so it could never fail. Add one under `assertions`, such as "- must_not_error: true".',
    );
  }
  if (contract.turns.length > MAX_TURNS || assertions.length > MAX_ASSERTIONS) {
    problems.add(
      node,
      `a contract may have up to ${formatCount(MAX_TURNS)} turns and ${formatCount(MAX_ASSERTIONS)} assertions. Split this one.`,
    );
  } else if (!contract.skip) {
    lintContract(contract, assertions, fields.timeout !== undefined, ({ file, line }, message) =>
      problems.warn({ file, line, row: node.row }, message),
    );
  }
  return contract;
}

/** With no input, a last message of the user's is the one to be answered. */
function conversationOf(
  { messages = [] }: Draft['fields'],
  turns: Contract['turns'],
): Pick<Contract, 'messages' | 'turns'> {
  const last = messages.at(-1);
  if (turns.length === 0 && last?.role === 'user') {
    const first = { input: last.content, assertions: [] };
    return conversationOf({ messages: messages.slice(0, -1) }, [first]);
  }
  return { ...(last && { messages }), turns };
}

/** A contract's own `must_not_error` or `no_tool_errors` replaces an inherited one; others add up. */
function inherit(inherited: Assertion[], own: Assertion[]): Assertion[] {
  const isReplaced = ({ rule: { kind } }: Assertion): boolean =>
    ['must_not_error', 'no_tool_errors'].includes(kind) &&
    own.some(({ rule }) => rule.kind === kind);
  return [...inherited.filter((one) => !isReplaced(one)), ...own];
}
