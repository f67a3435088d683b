import { clip, formatCount, plural } from '../base/format.ts';
import type { Place } from '../types/contract.ts';
import type { Report } from '../types/report.ts';
import { headline, headlineTone } from './headline.ts';
import { blocksMarkdown, type FileUrl, placeMarkdown } from './markdown/blocks.ts';
import { markdownCode, markdownLink, markdownText, shellBlock } from './markdown/escape.ts';
import { type Chapter, fitPage } from './markdown/fit.ts';
import type { Accepting } from './wording/accepting.ts';
import { beforeAndAfter } from './wording/before-after.ts';
import { type Item, line, type Section, type Tone } from './wording/blocks.ts';
import { baselineNotes, evidenceNotes, scopeNotes } from './wording/footnotes.ts';
import { proofOf, tally } from './wording/proof.ts';
import { allSections } from './wording/sections.ts';
import { sourceOf, spendLine } from './wording/spend.ts';
import { shortName, withTone } from './wording/status.ts';

export interface MarkdownOptions {
  /** The most bytes of UTF-8 that the report may take. */
  maxBytes?: number;
  /** Plain text, shown under the verdict. */
  notes?: string[];
  /** Shell lines that repeat this run. */
  reproduce?: string[];
  accepting?: Accepting;
  runUrl?: string;
  commit?: string;
  /** Tells this report from others, such as a matrix leg or a folder. */
  label?: string;
  /** Names the agent in the title, where a repository may have several. */
  subject?: string;
  fileUrl?: (place: Place) => string;
}

const ICONS: Record<Tone, string> = { good: '✅ ', bad: '❌ ', warn: '⚠️ ', quiet: '' };
const MOST_UNFOLDED = 3;

const folded = (summary: string): Pick<Chapter, 'open' | 'close'> => ({
  open: `<details><summary>${summary}</summary>\n\n`,
  close: '\n</details>\n\n',
});

function itemEntry(item: Item, fileUrl: FileUrl): Chapter['entries'][number] {
  const { label, tone, title, place, blocks } = item;
  const where = place ? ` · ${placeMarkdown(place, fileUrl)}` : '';
  const brief = `${ICONS[tone]}<b>${markdownText(title)}</b> · ${label}${where}`;
  const gap = blocks[0]?.kind === 'line' ? '<br>' : '\n\n';
  return { brief: `${brief}\n\n`, full: `${brief}${gap}${blocksMarkdown(blocks, fileUrl)}\n\n` };
}

function sectionChapters({ heading, minor, items }: Section, fileUrl: FileUrl): Chapter[] {
  const entries = items.map((item) => itemEntry(item, fileUrl));
  if (minor)
    return [{ name: heading, ...folded(`${heading} (${formatCount(items.length)})`), entries }];
  const open = { name: heading, open: `### ${heading}\n\n`, close: '' };
  // One edit can break hundreds of contracts, and the first few tell the story.
  const shown = items[0]?.tone === 'bad' ? MOST_UNFOLDED : items.length;
  const rest = entries.slice(shown);
  return [
    { ...open, entries: entries.slice(0, shown) },
    { name: `${heading}, continued`, ...folded(`${formatCount(rest.length)} more`), entries: rest },
  ];
}

function passedChapter({ contracts }: Report): Chapter {
  const entries = withTone(contracts, 'good').map((contract) => {
    const name = markdownText(shortName(contract.name));
    return {
      full: `| ${name} | ${tally(contract)} | ${proofOf(contract)} | ${sourceOf(contract)} |\n`,
    };
  });
  const { open, close } = folded(`${plural(entries.length, 'contract')} passed`);
  const header =
    '| Contract | Trials passed | What that shows | Source |\n| --- | --- | --- | --- |\n';
  return { name: 'Passed', open: open + header, close, entries };
}

function origin({ run }: Report, { label, commit, runUrl }: MarkdownOptions): string {
  return [
    'agent-spec',
    markdownCode(run.spec),
    label && markdownText(clip(label, 200)),
    commit && `commit ${markdownCode(commit.slice(0, 7))}`,
    runUrl && markdownLink('workflow run', runUrl),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function titlePrefix(subject: string | undefined): string {
  return subject ? `${markdownCode(clip(subject, 100))}: ` : '';
}

/** The report for a pull request's comment or a step summary. */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { maxBytes = Infinity, notes = [], reproduce = [], fileUrl } = options;
  const head = [
    `## ${ICONS[headlineTone(report)]}${titlePrefix(options.subject)}${headline(report)}`,
    `${blocksMarkdown([line(spendLine(report)), ...baselineNotes(report, options.accepting)])}<br><sub>${origin(report, options)}</sub>`,
    ...notes.map((note) => `> ${markdownText(clip(note, 1000)).trim()}`),
    ...scopeNotes(report).map((note) => `> ${blocksMarkdown([note])}`),
  ];
  const chapters = [
    ...[...allSections(report), ...beforeAndAfter(report)].flatMap((section) =>
      sectionChapters(section, fileUrl),
    ),
    passedChapter(report),
  ];
  const evidence = blocksMarkdown(evidenceNotes(report));
  const foot = [
    '---',
    ...(evidence === '' ? [] : [`<sub>${evidence}</sub>`]),
    ...(reproduce.length > 0 ? ['Reproduce this run locally:', shellBlock(reproduce)] : []),
  ];
  return fitPage({ head, chapters, foot }, maxBytes);
}
