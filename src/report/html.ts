import { formatDuration } from '../base/format.ts';
import type { Report } from '../types/report.ts';
import { headline, headlineTone } from './headline.ts';
import { blocksHtml } from './html/blocks.ts';
import { contractsHtml } from './html/contracts.ts';
import { overviewHtml } from './html/overview.ts';
import { pageHtml } from './html/page.ts';
import { SCRIPT } from './html/script.ts';
import { STYLE } from './html/style.ts';
import { escapeMarkup } from './markup.ts';
import { line } from './wording/blocks.ts';
import { baselineNotes, evidenceNotes, scopeNotes } from './wording/footnotes.ts';
import { spendLine } from './wording/spend.ts';

/** One page that needs no other file and makes no request. */
export function renderHtml(report: Report): string {
  const { run } = report;
  const started = `${run.startedAt.slice(0, 16).replace('T', ' ')} UTC`;
  const facts = [`agent-spec ${run.version}`, run.spec, run.agent, `${run.mode} mode`, started];
  const body = `<header>
<p class="muted">${escapeMarkup([...facts, formatDuration(run.durationMs)].join(' · '))}</p>
<h1 class="${headlineTone(report)}">${escapeMarkup(headline(report))}</h1>
${blocksHtml([line(spendLine(report)), ...scopeNotes(report), ...baselineNotes(report)])}
</header>
<main>
${overviewHtml(report)}
<div class="muted evidence">${blocksHtml(evidenceNotes(report))}</div>
${contractsHtml(report)}
</main>`;
  const title = `${headline(report)} · ${run.spec}`;
  return pageHtml({ title, style: STYLE, script: SCRIPT, body });
}
