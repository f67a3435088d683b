import type { Contract } from '../types/contract.ts';
import type { Breakage } from '../types/injection.ts';
import type { ContractReport, Failure } from '../types/report.ts';
import type { Trace, TrialTrace } from '../types/trace.ts';
import { spellWhen } from '../wire/service/when.ts';
import { describeCalls, excerpt } from './quote.ts';
import { INJECT_KEY } from './registry.ts';

/** A trial that never met its injected trouble has shown nothing about it. */
export function unfiredFailures(
  { gate }: Contract,
  { unfired = [], whole }: TrialTrace,
): Failure[] {
  return unfired.map(({ breakage, file, line }) => {
    const [label, why] = describe(breakage, whole);
    return {
      assertion: `${INJECT_KEY}: ${label}`,
      file,
      line,
      message: `the injection never fired: ${why}`,
      always: false,
      turn: null,
      call: null,
      ...(gate.history !== undefined && { key: INJECT_KEY }),
    };
  });
}

function describe(
  breakage: Breakage,
  { toolsCalled, requests = [] }: Trace,
): [label: string, why: string] {
  if (breakage.kind === 'model') {
    return [`{model: {status: ${breakage.status}}}`, 'no model call was seen that it could fail'];
  }
  if (breakage.kind === 'service') {
    const { service, when } = breakage;
    const sent = requests
      .filter((request) => request.service === service)
      .map(({ method, path }) => `${method} ${path}`);
    return [
      `{service: ${service}, when: ${spellWhen(when)}}`,
      `it found no such call (the agent sent ${service} ${excerpt(sent.join(', ')) || 'nothing'})`,
    ];
  }
  const seen = toolsCalled
    ? describeCalls(toolsCalled)
    : "the agent's tool calls could not be seen";
  return [
    `{tool: ${breakage.tool}}`,
    `it found no result of ${breakage.tool} to replace on the way to a model (${seen})`,
  ];
}

/** Where that is so in every trial, the contract has tested nothing. What `always` caught still counts. */
export function unlessNeverFired(report: ContractReport): ContractReport {
  const { trials, reason } = report;
  const missed = trials.map(({ failures }) =>
    failures.find(({ assertion }) => assertion.startsWith(`${INJECT_KEY}: `)),
  );
  const [first] = missed;
  if (!first || reason !== null || missed.includes(undefined)) return report;
  if (trials.some(({ failures }) => failures.some(({ always }) => always))) return report;
  return {
    ...report,
    verdict: 'error',
    reason: `No trial met all of its injections. At ${first.file}:${first.line}, ${first.message}. Check its spelling, that the input leads the agent there, and that no injection before it takes every call.`,
  };
}
