import { type Group, groupBy, sum } from '../base/collections.ts';
import { plural } from '../base/format.ts';
import { type ContractScore, mutate, type MutationReport } from '../mutate/mutate.ts';
import { defuseCommands, oneLine, printable } from '../report/plain-text.ts';
import { type Colors, colorsFor } from '../report/text-blocks.ts';
import { interruption } from './interruption.ts';
import type { MutateFlags } from './mutate-command.ts';
import { writeJson } from './present-report.ts';
import { detectScreen, EXIT, print } from './screen.ts';

const MOST_SHOWN = 20;

export async function runMutate(flags: MutateFlags): Promise<void> {
  const { minScore } = flags;
  const report = await mutate({ ...flags, signal: interruption() });
  print(defuseCommands(linesOf(report, colorsFor(detectScreen())).join('\n')));

  const isPartial = minScore !== undefined && report.unscored.length > 0;
  if (report.contracts.length > 0 && report.score < (minScore ?? 0)) {
    print(`That is below --min-score ${minScore}.`);
    process.exitCode = EXIT.fail;
  } else if (report.contracts.length === 0 || isPartial) process.exitCode = EXIT.unchecked;
  if (flags.json !== undefined) await writeJson(flags.json, report);
}

function linesOf(report: MutationReport, colors: Colors): string[] {
  const { contracts, unscored, uncheckedTools, warnings } = report;
  // The rows of a contract's `cases` need the same lines only once.
  const weak = groupBy(
    contracts.filter(({ survived, notScored }) => survived.length + notScored.length > 0),
    ({ file, line, survived }) => JSON.stringify([file, line, survived.map((it) => it.assertion)]),
  );
  const tried = sum(contracts, ({ spoilings }) => spoilings);
  const caught = Math.round(report.score * tried);
  const notes = [
    weak.length > MOST_SHOWN &&
      `${plural(weak.length - MOST_SHOWN, 'more contract')} to look at: see --json.`,
    ...groupBy(unscored, ({ reason }) => reason).map(
      ([{ name, reason }, ...rest]) =>
        `Not scored: ${name}${rest.length > 0 ? ` and ${rest.length} more` : ''}. ${reason}`,
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
    uncheckedTools.length > 0 && `No contract checks ${uncheckedTools.join(', ')}.`,
  ];
  return [
    ...weak.slice(0, MOST_SHOWN).flatMap((rows) => contractLines(rows, colors)),
    ...notes.flatMap((note) => (note ? oneLine(note) : [])),
    colors.bold(
      contracts.length === 0
        ? 'No score. Record passing trials with "agentspec test" first.'
        : `Mutation score ${figure(report.score)}: ${caught} of ${plural(tried, 'spoiling')} caught, in ${plural(contracts.length, 'contract')}.`,
    ),
  ];
}

function contractLines([contract, ...rest]: Group<ContractScore>, colors: Colors): string[] {
  const { name, file, line, score, survived, notScored } = contract;
  return [
    `${colors.bold(`${figure(score)}  ${oneLine(name)}${rest.length > 0 ? ` (and ${rest.length} more)` : ''}`)}  ${colors.dim(oneLine(`${file}:${line}`))}`,
    // As comments and items, the lines can be pasted under the contract's `assertions`.
    ...groupBy(survived, ({ assertion }) => assertion ?? '').flatMap((same) => [
      ...same.map(({ description }) =>
        colors.dim(`      # Still passes if ${oneLine(description)}`),
      ),
      same[0].assertion === null
        ? colors.dim('      # No simple assertion that catches this holds in every recorded trial.')
        : `      - ${colors.green(printable(same[0].assertion))}`,
    ]),
    ...notScored.map((rule) =>
      colors.dim(`      # Not scored, as it needs a judge or a redacted value: ${oneLine(rule)}`),
    ),
    '',
  ];
}

/** Rounded down, so that a score below a limit never reads as the limit. */
function figure(score: number): string {
  return (Math.floor(score * 100 + 1e-9) / 100).toFixed(2);
}
