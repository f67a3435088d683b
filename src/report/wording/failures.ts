import { type Group, groupsBySize } from '../../base/collections.ts';
import { clip, formatCount, plural } from '../../base/format.ts';
import type { ContractReport, Failure, TrialReport } from '../../types/report.ts';
import { type Block, code, firstFew, line, point, shortList, type Span } from './blocks.ts';
import { conversationLines } from './conversations.ts';
import { explainVerdict } from './proof.ts';

const MAX_ASSERTIONS = 8;
const MAX_MESSAGES = 3;
const STDERR_LINES = 12;
const STDERR_LINE_LENGTH = 240;

export interface Breach {
  failure: Failure;
  trial: TrialReport;
}

/** A contract's failures by assertion: `always` first, then the most often broken. */
export function brokenAssertions({ trials }: ContractReport): Group<Breach>[] {
  const breaches = trials.flatMap((trial) => trial.failures.map((failure) => ({ failure, trial })));
  return groupsBySize(breaches, ({ failure }) =>
    [failure.assertion, failure.file, failure.line, failure.always].join('\n'),
  ).sort(([a], [b]) => Number(b.failure.always) - Number(a.failure.always));
}

function trialNumbers(breaches: readonly Breach[]): string[] {
  return [...new Set(breaches.map(({ trial }) => formatCount(trial.index + 1)))];
}

/** `broken in 3 of 5 trials`. */
export function howOften(breaches: readonly Breach[], contract: ContractReport): string {
  const count = formatCount(trialNumbers(breaches).length);
  return `broken in ${count} of ${plural(contract.trials.length, 'trial')}`;
}

export function assertionText({
  assertion,
  always,
}: Pick<Failure, 'assertion' | 'always'>): string {
  return `${always ? 'always: ' : ''}${clip(assertion, 200)}`;
}

/** Each different thing that went wrong with one assertion, and in which trials. */
export function describeBreaches(breaches: readonly Breach[]): Block[] {
  const byMessage = groupsBySize(breaches, ({ failure }) => `${failure.turn} ${failure.message}`);
  return firstFew(byMessage, MAX_MESSAGES, (same) => {
    const [{ failure, trial }] = same;
    const numbers = trialNumbers(same);
    const turn =
      failure.turn !== null && trial.conversation.length > 1 ? `, turn ${failure.turn + 1}` : '';
    const which = `${numbers.length === 1 ? 'Trial' : 'Trials'} ${shortList(numbers, 5)}${turn}`;
    return line(`${which}: ${clip(failure.message, 600)}`);
  });
}

export function toolPath(tools: readonly string[]): string {
  const names = tools.map((tool) => clip(tool, 80));
  return names.length === 0 ? 'no tools' : shortList(names, 20, ' → ');
}

function endOf(stderr: string): string {
  const lines = stderr.trimEnd().split('\n');
  const kept = lines.slice(-STDERR_LINES).map((text) => clip(text, STDERR_LINE_LENGTH));
  return (lines.length > STDERR_LINES ? ['…', ...kept] : kept).join('\n');
}

/** What the agent did in one trial. */
export function describeTrial(trial: TrialReport): Block {
  const { toolsKnown, toolsCalled, output, error, ending, stderr } = trial;
  const tools: Span = toolsCalled.length === 0 ? 'none' : code(toolPath(toolsCalled));
  const blocks = ending
    ? conversationLines(trial, ending)
    : [
        line('Tools: ', toolsKnown ? tools : 'not known'),
        line(output.trim() === '' ? 'Answer: none' : `Answer: "${clip(output, 400)}"`),
      ];
  if (error !== null) blocks.push(line(`Error: ${clip(error, 400)}`));
  if (stderr?.trim())
    blocks.push(line('Standard error:'), { kind: 'excerpt', text: endOf(stderr) });
  return point([`What the agent did in trial ${trial.index + 1}`], blocks);
}

/** Each assertion that was broken: where it stands, how often, and how. */
export function describeAssertions(contract: ContractReport): Block[] {
  return firstFew(brokenAssertions(contract), MAX_ASSERTIONS, (breaches) => {
    const [{ failure }] = breaches;
    const often = `, ${howOften(breaches, contract)}`;
    return point(
      [code(assertionText(failure)), ' at ', { place: failure }, often],
      describeBreaches(breaches),
    );
  });
}

/** All that a reader needs about a checked contract, with a failed trial as the example. */
export function describeFailure(contract: ContractReport): Block[] {
  const typical = brokenAssertions(contract)[0]?.[0].trial;
  const crashed = contract.trials.find((trial) => !trial.passed && trial.error && trial.stderr);
  const examples = [...new Set([typical, crashed])].filter((trial) => trial !== undefined);
  return [
    ...explainVerdict(contract),
    ...describeAssertions(contract),
    ...examples.map(describeTrial),
  ];
}
