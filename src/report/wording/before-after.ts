import { groupBy } from '../../base/collections.ts';
import { clip } from '../../base/format.ts';
import { sharedEnds } from '../../matching/explain/word-diff.ts';
import type { ContractDiff, DiffStep } from '../../types/diff.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { type Block, line, type Section } from './blocks.ts';
import { itemFor } from './status.ts';

const MOST_SHOWN = 3;
const LONGEST_ANSWER = 800;

/** The last answer that differs; failing that, the last that only one side gave. */
function answerOf({ steps }: ContractDiff): DiffStep | undefined {
  const answers = steps.filter(
    ({ kind, differs }) => differs && ['assistant', 'refusal'].includes(kind),
  );
  return answers.findLast(({ was, now }) => was !== null && now !== null) ?? answers.at(-1);
}

function answerBlocks({ was, now }: DiffStep): Block[] {
  const [shared] = sharedEnds(was ?? '', now ?? '');
  const from = shared > LONGEST_ANSWER / 2 ? shared - LONGEST_ANSWER / 4 : 0;
  const side = (label: string, text: string | null): Block[] =>
    text === null
      ? [line(`${label}: no answer at this step.`)]
      : [
          line(`${label}:`),
          { kind: 'excerpt', text: clip(from > 0 ? `…${text.slice(from)}` : text, LONGEST_ANSWER) },
        ];
  return [...side('Before', was), ...side('After', now)];
}

/** An old and a new answer, for the contracts whose answers moved most. */
export function beforeAndAfter({ contracts }: Report): Section[] {
  const moved = contracts
    .flatMap((contract): { contract: ContractReport; by: number; answer: DiffStep }[] => {
      const { diff } = contract;
      const answer = diff && diff.moved > 0 && answerOf(diff);
      return answer ? [{ contract, by: diff.moved, answer }] : [];
    })
    .sort((a, b) => b.by - a.by);
  const items = groupBy(moved, ({ answer }) => JSON.stringify(answer))
    .slice(0, MOST_SHOWN)
    .map(([first, ...alike]) =>
      itemFor(
        [first.contract, ...alike.map(({ contract }) => contract)],
        { label: 'answer moved', tone: 'quiet' },
        answerBlocks(first.answer),
      ),
    );
  const heading = 'Before and after: the answers that moved most';
  return items.length > 0 ? [{ heading, minor: true, items }] : [];
}

/** Says which two trials a diff shows. */
export function describeDiff({ trial, acceptedTrial, omitted }: ContractDiff): string {
  const rest = omitted ? ` Steps left out for room: ${omitted}.` : '';
  return `Trial ${trial + 1}, beside accepted trial ${acceptedTrial + 1}, the one most like it.${rest}`;
}
