import { appendFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { error, setOutput, warning } from '@actions/core';
import { InputError, messageOf, type Problem } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { clip } from '../../base/format.ts';
import { runSpend } from '../../engine/results/spend.ts';
import { listAnnotations } from '../../report/annotations.ts';
import { type MarkdownOptions, renderMarkdown, titlePrefix } from '../../report/markdown.ts';
import { plainText, printable } from '../../report/plain-text.ts';
import { renderTerminal } from '../../report/terminal.ts';
import { bisectSpend } from '../../report/wording/causes.ts';
import type { Place } from '../../types/contract.ts';
import type { Report } from '../../types/report.ts';
import { REPORT_FILE } from '../github/artifact.ts';
import type { Job } from '../job.ts';
import { log } from '../log.ts';
import { keepComment, MAX_COMMENT_BYTES } from './comment.ts';
import { acceptingOf, reproduceCommands } from './reproduce.ts';

/** The runner drops a summary of more than 1 MiB whole. */
const MAX_SUMMARY_BYTES = 1_000_000;
/** GitHub shows ten of each level for a step. The tenth is left for the step's own failure. */
const MOST_ANNOTATIONS = 9;
const MAX_REFUSAL_LENGTH = 10_000;

interface Results {
  /** Holds the report's files. */
  dir: string;
  /** Its name; null when the upload failed. */
  artifact: string | null;
  /** Why the step fails, if it does. */
  failure: string | null;
  cancelled: boolean;
}

export async function publishReport(job: Job, report: Report, results: Results): Promise<void> {
  const { dir, artifact, failure, cancelled } = results;
  log(renderTerminal(report, { color: false }));
  // The merge annotates for its shards.
  if (!job.inputs.shard) annotate(job, report);
  if (failure !== null) error(plainText(failure));
  setOutputs(report, join(dir, REPORT_FILE));

  const render = (maxBytes: number): string =>
    renderMarkdown(report, {
      ...origin(job),
      maxBytes,
      notes: [...job.notes.all],
      accepting: acceptingOf(job, report, artifact),
      reproduce: artifact === null ? [] : reproduceCommands(job, report, artifact),
    });
  if (!cancelled) await keepComment(job, () => render(MAX_COMMENT_BYTES));
  await job.notes.survive('The summary was not written', () =>
    writeSummary(render(MAX_SUMMARY_BYTES)),
  );
}

/** For a run that has no report. It replaces the comment too, which may still say that all is well. */
export async function publishRefusal(job: Job | null, thrown: unknown): Promise<void> {
  const problems: readonly Problem[] =
    thrown instanceof InputError ? thrown.problems : [{ message: messageOf(thrown) }];
  if (problems.some(({ file }) => file !== undefined)) log(messageOf(thrown));
  for (const { message, file, line } of problems) {
    const place = job && file ? { file: inWorkspace(job, file), startLine: line } : {};
    error(plainText(message), place);
  }
  setOutput('verdict', 'unchecked');

  const text = [job?.label, clip(messageOf(thrown), MAX_REFUSAL_LENGTH)].filter(Boolean).join('\n');
  const markdown = [
    `## ❌ ${job ? titlePrefix(subjectOf(job)) : ''}Nothing was checked: agent-spec could not run`,
    // Nothing in an indented block can end it.
    printable(text).replace(/^/gm, '    '),
    job ? `[Workflow run](${job.run.url})\n` : '',
  ].join('\n\n');
  writeSummary(markdown);
  if (job) await keepComment(job, () => markdown);
}

function annotate(job: Job, report: Report): void {
  const annotations = listAnnotations(report);
  for (const [level, issue] of Object.entries({ error, warning })) {
    const shown = annotations.filter((item) => item.level === level).slice(0, MOST_ANNOTATIONS);
    for (const { title, message, file, line } of shown) {
      issue(message, { title, file: inWorkspace(job, file), startLine: line });
    }
  }
}

function setOutputs(report: Report, reportPath: string): void {
  const { verdict, totals, drift } = report;
  const worst = ['high', 'medium', 'low'].find((level) =>
    drift.some(({ severity }) => severity === level),
  );
  setOutput('verdict', verdict);
  setOutput('passed', totals.passed);
  setOutput('known', totals.known);
  setOutput('failed', totals.failed + totals.inconclusive);
  setOutput('regressions', totals.regressions);
  setOutput('drift', worst ?? 'none');
  setOutput('live-tokens', runSpend(report).liveTokens + bisectSpend(report).liveTokens);
  setOutput('report-path', reportPath);
}

function origin(job: Job): MarkdownOptions {
  const { run, git, cwd, workspace } = job;
  const fileUrl = ({ file, line }: Place): string => {
    const path = displayPath(resolve(cwd, file), git?.root ?? workspace);
    const encoded = path.split('/').map(encodeURIComponent).join('/');
    return `${run.serverUrl}/${run.repository}/blob/${git?.head ?? run.sha}/${encoded}#L${line}`;
  };
  return {
    runUrl: run.url,
    commit: run.commit,
    label: job.label,
    subject: subjectOf(job),
    fileUrl,
  };
}

/** The spec's folder, or its path if it has a name of its own. Empty for the usual spec at the root. */
function subjectOf({ spec }: Job): string {
  return spec.replace(/(^|\/)agent-spec\.ya?ml$/, '');
}

function inWorkspace({ cwd, workspace }: Job, file: string): string {
  return displayPath(resolve(cwd, file), workspace);
}

function writeSummary(markdown: string): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (path) appendFileSync(path, markdown);
}
