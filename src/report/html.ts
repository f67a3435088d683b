import { hash } from 'node:crypto';
import { groupsBySize } from '../base/collections.ts';
import { formatCount, formatDuration } from '../base/format.ts';
import type { Report } from '../types/report.ts';
import { headline, headlineTone } from './headline.ts';
import { badge, blocksHtml, spansHtml } from './html/blocks.ts';
import { contractHtml, GROUPS } from './html/contract.ts';
import { SCRIPT } from './html/script.ts';
import { STYLE } from './html/style.ts';
import { escapeMarkup } from './markup.ts';
import { type Item, line, type Section } from './wording/blocks.ts';
import { baselineNotes, evidenceNotes, scopeNotes } from './wording/footnotes.ts';
import { causeSections } from './wording/causes.ts';
import { failureSections, runSections, whatChanged } from './wording/sections.ts';
import { spendLine } from './wording/spend.ts';
import { failing, withTone } from './wording/status.ts';

const OPEN_FAILURES = 3;
/** A longer section starts folded, as most do above a failure, to keep the contracts in sight. */
const MAX_OPEN_ITEMS = 5;

const CONTROLS = `<div class="controls" hidden>
<input id="search" type="search" aria-label="Filter contracts" placeholder="Filter by name, file or tool (press /)">
<select id="show" aria-label="Show">${Object.entries(GROUPS)
  .map(([value, text]) => `<option value="${value}">${text}</option>`)
  .join('')}</select>
<span id="count" class="muted" role="status"></span></div>`;

/** Nothing may load, and only our own style and script may apply. */
function contentPolicy(): string {
  const only = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;
  return `default-src 'none'; style-src ${only(STYLE)}; script-src ${only(SCRIPT)}; base-uri 'none'; form-action 'none'`;
}

function itemHtml(item: Item): string {
  const title = spansHtml(item.place ? [item.title, ' ', { place: item.place }] : [item.title]);
  return `<div class="item"><h3>${badge(item)} ${title}</h3>${blocksHtml(item.blocks)}</div>`;
}

function sectionHtml({ heading, minor, items }: Section, folded: boolean): string {
  const open = minor || folded || items.length > MAX_OPEN_ITEMS ? '' : ' open';
  const summary = `<summary><h2>${heading} (${formatCount(items.length)})</h2></summary>`;
  return `<details class="section"${open}>${summary}${items.map(itemHtml).join('')}</details>`;
}

function contractsHtml({ contracts, drift }: Report): string {
  const findings = new Map(
    groupsBySize(drift, ({ contract }) => contract ?? '').map((same) => [same[0].contract, same]),
  );
  const failed = failing(contracts);
  const others = (['warn', 'good', 'quiet'] as const).flatMap((tone) => withTone(contracts, tone));
  const opened = Math.min(failed.length, OPEN_FAILURES);
  return [...failed, ...others]
    .map((contract, at) => contractHtml(contract, findings.get(contract.name) ?? [], at < opened))
    .join('\n');
}

/** One page that needs no other file and makes no request. */
export function renderHtml(report: Report): string {
  const { run } = report;
  const started = `${run.startedAt.slice(0, 16).replace('T', ' ')} UTC`;
  const facts = [`agent-spec ${run.version}`, run.spec, run.agent, `${run.mode} mode`, started];
  const hasFailures = failing(report.contracts).length > 0;
  const changed = whatChanged(report, Infinity).map((section) => sectionHtml(section, false));
  const sections = [
    ...causeSections(report).map((section) => sectionHtml(section, false)),
    ...(changed.length > 0 ? failureSections(report) : []).map((each) => sectionHtml(each, false)),
    ...changed,
    ...runSections(report).map((section) => sectionHtml(section, hasFailures)),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(`${headline(report)} · ${run.spec}`)}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<p class="muted">${escapeMarkup([...facts, formatDuration(run.durationMs)].join(' · '))}</p>
<h1 class="${headlineTone(report)}">${escapeMarkup(headline(report))}</h1>
${blocksHtml([line(spendLine(report)), ...scopeNotes(report), ...baselineNotes(report)])}
<div class="muted">${blocksHtml(evidenceNotes(report))}</div>
</header>
<main>
${sections.join('\n')}
<section id="contracts">
<h2>Contracts</h2>
<p class="muted">The dot is the pass rate, the band its 95% interval, and the tick the rate needed.</p>
${CONTROLS}
${contractsHtml(report)}
</section>
</main>
<script>${SCRIPT}</script>
</body>
</html>
`;
}
