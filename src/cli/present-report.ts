import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf } from '../base/errors.ts';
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
    try {
      const text = await render(report);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text);
    } catch (thrown) {
      problems.push(
        `--${flag}: could not write ${path} (${messageOf(thrown)}). Name a file in a writable folder.`,
      );
    }
  }
  print(renderTerminal(report, screen));
  for (const problem of problems) process.stderr.write(`${plainText(problem)}\n`);
  process.exitCode =
    problems.length > 0 && report.verdict === 'pass' ? EXIT.wrongInput : EXIT[report.verdict];
}
