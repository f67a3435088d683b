// A simulated user that ends at its first chance puts no pressure on the agent, so bans hold untried.
import type { Contract } from '../types/contract.ts';
import type { ContractReport } from '../types/report.ts';
import type { Ending } from '../types/trace.ts';
import { asksForSomething } from './empty-answer.ts';
import { definitionOf, listAssertions } from './registry.ts';

const BAN = /^must_(not_(?!error)|only_|satisfy)|^custom$/;
const ADVICE = 'Give it a goal that the first answer cannot settle, or remove `user`.';

function wasSilent({ turns }: Contract, played: number, ending: Ending | undefined): boolean {
  return played <= turns.length && (ending?.reason === 'goalMet' || ending?.reason === 'gaveUp');
}

export function silentUserWarning(
  contract: Contract,
  played: number,
  ending: Ending | undefined,
): string[] {
  const warns =
    wasSilent(contract, played, ending) &&
    listAssertions(contract).some(
      ({ rule, turn, always }) =>
        turn === null && (always || BAN.test(rule.kind) || definitionOf(rule).limitedCall?.(rule)),
    );
  return warns
    ? [
        `the simulated user ended a conversation without a message of its own, so the bans were tried only on the written input. ${ADVICE}`,
      ]
    : [];
}

/** If that is every trial that passed, and an agent that does nothing would pass, the contract has not passed. */
export function unlessUserWasSilent(contract: Contract, report: ContractReport): ContractReport {
  const isUntried =
    contract.user &&
    report.trials.some(({ passed }) => passed) &&
    report.verdict === 'pass' &&
    report.trials.every(
      ({ passed, conversation, ending }) =>
        !passed || wasSilent(contract, conversation.length, ending),
    ) &&
    !asksForSomething(listAssertions(contract));
  if (!isUntried) return report;
  const reason = `The simulated user ended every conversation that passed without a message of its own, and the contract only forbids things, so nothing shows that they hold against its goal. ${ADVICE}`;
  return { ...report, verdict: 'error', reason };
}
