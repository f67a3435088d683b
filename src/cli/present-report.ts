import { lstatSync, rmSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError, messageOf } from '../base/errors.ts';
import { plainText } from '../report/plain-text.ts';
import { renderTerminal } from '../report/terminal.ts';
import type { Report } from '../types/report.ts';
import type { VerdictFlags } from './flags.ts';
import { EXIT, print, type Screen } from './screen.ts';

const RENDERERS = {
  json: async (report: Report) => `${JSON.stringify(report, null, 2)}\n`,
  junit: async (report: Report) => (await import('../report/junit.ts')).renderJUnit(report),
  html: async (report: Report) => (await import('../report/html.ts')).renderHtml(report),
  markdown: async (report: Report) =>
    (await import('../report/markdown.ts')).renderMarkdown(report),
};

/**
 * A run that is refused, crashes or is killed must not leave an older report to be taken for its
 * own. The arguments are read loosely here, since a mistake in another flag refuses a run too.
 */
export function removeOlderReports(args: string[]): void {
  const formats = Object.keys(RENDERERS);
  const options = Object.fromEntries(formats.map((flag) => [flag, { type: 'string' } as const]));
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const [command = '', ...others] = positionals;
  if (
    !['test', 'bisect', 'mutate', 'compare', 'merge'].includes(command) ||
    values.help ||
    values.h
  )
    return;
  for (const flag of formats) {
    const path = values[flag];
    // `merge` may be told to write over a report that it has yet to read.
    if (typeof path !== 'string' || others.some((other) => resolve(other) === resolve(path)))
      continue;
    try {
      // Not a link or a device, such as /dev/stdout.
      if (lstatSync(path).isFile()) rmSync(path);
    } catch {
      // There is none, or writing the new one will say what is wrong.
    }
  }
}

/** Writes the reports that were asked for, prints the verdict and sets the exit code. */
export async function presentReport(
  report: Report,
  flags: VerdictFlags,
  screen: Screen,
): Promise<void> {
  const problems: string[] = [];
  for (const [flag, render] of Object.entries(RENDERERS)) {
    const path = flags[flag as keyof typeof RENDERERS];
    if (path === undefined) continue;
    await writeOutput(flag, path, () => render(report)).catch((thrown: unknown) =>
      problems.push(messageOf(thrown)),
    );
  }
  print(renderTerminal(report, screen));
  for (const problem of problems) process.stderr.write(`${plainText(problem)}\n`);
  process.exitCode =
    problems.length > 0 && report.verdict === 'pass' ? EXIT.wrongInput : EXIT[report.verdict];
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeOutput('json', path, async () => `${JSON.stringify(value, null, 2)}\n`);
}

export async function writeOutput(
  flag: string,
  path: string,
  render: () => Promise<string>,
): Promise<void> {
  try {
    const text = await render();
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  } catch (thrown) {
    throw new InputError(
      `--${flag}: could not write ${path} (${messageOf(thrown)}). Name a file in a writable folder.`,
    );
  }
}
