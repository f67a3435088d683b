import { lookUp } from '../base/collections.ts';
import { plural } from '../base/format.ts';
import type { ContractDiff } from '../types/diff.ts';
import type { ContractReport, Report } from '../types/report.ts';
import { defuseCommands, oneLine } from './plain-text.ts';
import { itemLines } from './terminal.ts';
import { type Colors, colorsFor, indent, type Style } from './text-blocks.ts';
import { entryLines } from './transcript.ts';
import { describeDiff } from './wording/before-after.ts';
import { editItems } from './wording/edits.ts';
import { nameList } from './wording/status.ts';

function stepLines({ steps }: ContractDiff, colors: Colors): string[] {
  const first = steps.find(({ differs }) => differs);
  return steps.flatMap((step) => {
    const side = (mark: string, text: string | null): string[] =>
      text === null
        ? []
        : entryLines({ label: step.kind, text }, colors).map((each) => `${mark} ${each}`);
    if (!step.differs) return side(' ', step.now);
    return [
      ...(step === first ? [colors.yellow('@ the first step that differs')] : []),
      ...side(colors.red('-'), step.was),
      ...side(colors.green('+'), step.now),
    ];
  });
}

/** Why a contract has nothing, or not all, to show. */
function gapOf({ verdict, reason, diff }: ContractReport): string | undefined {
  if (verdict === 'error') return `Could not be replayed: ${reason}`;
  if (verdict === 'stale')
    return 'The recordings do not cover what the agent now sends. Run "agentspec test" to get its new answers.';
  return diff ? undefined : 'The conversations with the model are as accepted.';
}

/** What the agent now sends, then each accepted conversation (`-`) against the present one (`+`). */
export function renderDiff(report: Report, style: Style, unaccepted: string[] = []): string {
  const colors = colorsFor(style);
  const edits = editItems(report, Infinity).map((item) => itemLines(item, colors));
  const conversations = report.contracts.flatMap(({ name, diff }) =>
    diff
      ? [[colors.bold(oneLine(name)), colors.dim(describeDiff(diff)), ...stepLines(diff, colors)]]
      : [],
  );
  const notes = new Map<string, string[]>();
  const note = (text: string | undefined, name: string): unknown =>
    text && lookUp(notes, text, () => []).push(name);
  for (const contract of report.contracts) {
    note(gapOf(contract), contract.name);
    for (const { message } of contract.replayChanges ?? [])
      note(`The code changed the result: ${message}`, contract.name);
  }
  for (const name of unaccepted) note('No accepted recording was found.', name);
  const rest = [...notes].map(([text, names]) => [
    colors.bold(
      oneLine(
        names.length > 3
          ? `${plural(names.length, 'contract')}: ${nameList(names, 3)}`
          : nameList(names, 3),
      ),
    ),
    ...indent([oneLine(text)]),
  ]);
  const paragraphs = [...edits, ...conversations, ...rest];
  return defuseCommands(paragraphs.map((lines) => lines.join('\n')).join('\n\n'));
}
