import { wilsonInterval } from '../../src/stats/wilson-interval.ts';

/** Dozens of rates are checked at once, so each gets a wide allowance for sampling error. */
const ALLOWANCE = 0.999;

const missed: string[] = [];

export function check(target: string, met: boolean) {
  if (!met) missed.push(target);
}

export function reportTargets() {
  console.log(
    missed.length === 0 ? '\nNo target is clearly missed.' : `\nMissed:\n${missed.join('\n')}`,
  );
  process.exitCode = missed.length === 0 ? 0 : 1;
}

export const percent = (rate: number) => `${(100 * rate).toFixed(1)}%`;

export function rateAtMost(target: string, most: number, hits: number, runs: number) {
  check(`${target}: ${hits} of ${runs}`, wilsonInterval(hits, runs, ALLOWANCE)[0] <= most);
  return percent(hits / runs);
}

export function rateAtLeast(target: string, least: number, hits: number, runs: number) {
  check(`${target}: ${hits} of ${runs}`, wilsonInterval(hits, runs, ALLOWANCE)[1] >= least);
  return percent(hits / runs);
}

export function printHeader(title: string, columns: string[]) {
  console.log(`\n## ${title}\n`);
  printRow(columns);
  printRow(columns.map(() => '---'));
}

export function printRow(cells: (string | number)[]) {
  console.log(`| ${cells.join(' | ')} |`);
}
