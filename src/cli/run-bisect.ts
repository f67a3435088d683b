import { bisect } from '../engine/bisect/bisect.ts';
import { runEngine } from '../engine/run-suite.ts';
import { headline } from '../report/headline.ts';
import { renderSections, renderTerminal } from '../report/terminal.ts';
import { bisectSpend, causeSections, causesIn, forecastLine } from '../report/wording/causes.ts';
import { spendLine } from '../report/wording/spend.ts';
import type { Report } from '../types/report.ts';
import type { BisectFlags } from './bisect-command.ts';
import { interruption } from './interruption.ts';
import { writeJson } from './present-report.ts';
import { showProgress } from './progress.ts';
import { detectScreen, EXIT, print } from './screen.ts';

export async function runBisect(flags: BisectFlags): Promise<void> {
  const screen = detectScreen();
  const options = { ...flags, write: 'on-update' as const, signal: interruption() };
  // A test run says what fails and what changed. Straight after one, it only replays.
  const testing = showProgress(screen);
  const tested = await runEngine({ ...options, onProgress: testing.update }).finally(testing.stop);

  let searching: ReturnType<typeof showProgress> | undefined;
  const report = await bisect(tested, {
    ...options,
    onForecast(forecast) {
      print(`\n${spendLine(tested)}\n${forecastLine(forecast)}`);
      searching = showProgress(screen);
      searching.update({ kind: 'started', contracts: forecast.contracts });
    },
    onProgress: (event) => searching?.update(event),
  }).finally(() => searching?.stop());

  const found = report.contracts.flatMap(({ bisection }) => bisection ?? []);
  if (found.length > 0) print(renderSections(causeSections(report), report, screen));
  else {
    print(report.verdict === 'pass' ? `\n${headline(report)}` : renderTerminal(report, screen));
    print('No contract is shown to fail, so there is nothing to bisect.');
  }
  const hasAnswer = report.verdict === 'pass' || found.some(({ kind }) => kind !== 'unknown');
  process.exitCode = hasAnswer ? EXIT.pass : EXIT.unchecked;
  if (flags.json !== undefined) await writeAnswer(flags.json, report);
}

async function writeAnswer(path: string, report: Report): Promise<void> {
  const answer = {
    schemaVersion: 1,
    causes: causesIn(report),
    contracts: report.contracts.flatMap(({ name, bisection }) =>
      bisection ? { name, ...bisection } : [],
    ),
    spend: bisectSpend(report),
  };
  await writeJson(path, answer);
}
