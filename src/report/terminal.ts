import { wasChecked } from '../baseline/entry.ts';
import type { ContractReport, Report } from '../types/report.ts';
import { headline, headlineTone } from './headline.ts';
import { defuseCommands, oneLine } from './plain-text.ts';
import { blockLines, type Colors, colorsFor, indent, type Style } from './text-blocks.ts';
import { type Item, placeText, type Section, type Tone } from './wording/blocks.ts';
import { baselineNotes, evidenceNotes, scopeNotes } from './wording/footnotes.ts';
import { proofOf, tally } from './wording/proof.ts';
import { allSections } from './wording/sections.ts';
import { sourceOf, spendLine } from './wording/spend.ts';
import { shortName, statusOf } from './wording/status.ts';

const PAINTS = { good: 'green', bad: 'red', warn: 'yellow', quiet: 'dim' } as const;
const MARKS: Record<Tone, string> = { good: '✓', bad: '✗', warn: '!', quiet: '-' };
const MAX_MINOR_ITEMS = 10;

/** One line, printed as each contract ends. */
export function renderContractLine(contract: ContractReport, style: Style): string {
  const colors = colorsFor(style);
  const { label, tone } = statusOf(contract);
  const status = colors[PAINTS[tone]](`${MARKS[tone]} ${label.padEnd(5)}`);
  const detail = wasChecked(contract)
    ? `  ${colors.dim(`${tally(contract)}, ${sourceOf(contract)}; ${proofOf(contract)}`)}`
    : '';
  return defuseCommands(`${status} ${oneLine(shortName(contract.name))}${detail}`);
}

export function itemLines({ label, tone, title, place, blocks }: Item, colors: Colors): string[] {
  const status = colors[PAINTS[tone]](`${MARKS[tone]} ${label}:`);
  const where = place ? `  ${colors.dim(oneLine(placeText(place)))}` : '';
  return [
    `${status} ${colors.bold(oneLine(title))}${where}`,
    ...indent(blockLines(blocks, colors)),
  ];
}

function sectionLines(
  { heading, minor, items }: Section,
  report: Report,
  colors: Colors,
): string[] {
  // Printed in full, it would push the failures off the screen.
  if (minor && report.verdict === 'fail')
    return [colors.dim(`${heading} (${items.length}): see --html`), ''];
  const shown = minor ? items.slice(0, MAX_MINOR_ITEMS) : items;
  const rest = items.length - shown.length;
  return [
    colors.bold(colors.underline(heading)),
    '',
    ...shown.flatMap((item) => [...itemLines(item, colors), '']),
    ...(rest > 0 ? [`and ${rest} more; --html shows all`, ''] : []),
  ];
}

/** Some sections by themselves, after a blank line. */
export function renderSections(sections: readonly Section[], report: Report, style: Style): string {
  const lines = sections.flatMap((section) => sectionLines(section, report, colorsFor(style)));
  return defuseCommands(['', ...lines].join('\n'));
}

/** What follows the contracts' lines, after a blank one. The last line says what was replayed and spent. */
export function renderTerminal(report: Report, style: Style): string {
  const colors = colorsFor(style);
  const notes = [...scopeNotes(report), ...baselineNotes(report), ...evidenceNotes(report)];
  const sections = allSections(report);
  const lines = [
    '',
    ...sections.flatMap((section) => sectionLines(section, report, colors)),
    ...blockLines(notes, colors).map((note) => colors.dim(note)),
    '',
    colors.bold(colors[PAINTS[headlineTone(report)]](headline(report))),
    spendLine(report),
  ];
  return defuseCommands(lines.join('\n'));
}
