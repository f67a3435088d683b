import { groupsBySize } from '../../base/collections.ts';
import { clip, formatCount, plural } from '../../base/format.ts';
import type { ContractReport, TrialReport } from '../../types/report.ts';
import type { ConversationTurn, Ending } from '../../types/trace.ts';
import { type Block, code, line, point, shortList } from './blocks.ts';

/** Of a longer conversation, this many turns are shown at each end. */
const TURNS_AT_AN_END = 5;
const TEXT_LENGTH = 300;

const ENDINGS: Record<Ending['reason'], string> = {
  goalMet: 'the user took its goal as met',
  gaveUp: 'the user gave up',
  maxTurns: 'maxTurns was reached',
  error: 'the agent had an error',
  script: "the mock's script was over",
};

export function endingText({ reason, note }: Ending): string {
  return `${ENDINGS[reason]}${note ? `: "${clip(note, TEXT_LENGTH)}"` : '.'}`;
}

function turnLines({ input, toolCalls, output }: ConversationTurn): Block[] {
  const tools = toolCalls.map(({ name }) => clip(name, 80));
  return [
    line(`User: "${clip(input, TEXT_LENGTH)}"`),
    ...(tools.length > 0 ? [line('Tools: ', code(shortList(tools, 20, ' → ')))] : []),
    line(output.trim() === '' ? 'Agent: no answer' : `Agent: "${clip(output, TEXT_LENGTH)}"`),
  ];
}

/** A conversation with a simulated user, and why it ended. */
export function conversationLines({ conversation }: TrialReport, ending: Ending): Block[] {
  const between = conversation.length - 2 * TURNS_AT_AN_END;
  const turns = conversation.map(turnLines);
  if (between > 1) {
    const gap = line(`… ${formatCount(between)} more turns, which --html shows`);
    turns.splice(TURNS_AT_AN_END, between, [gap]);
  }
  return [
    ...turns.flat(),
    line(`Ended after ${plural(conversation.length, 'turn')}, as ${endingText(ending)}`),
  ];
}

/** How a contract's conversations ended, with the first as an example. Nothing without a user. */
export function describeConversations({ trials }: ContractReport): Block[] {
  const [first] = trials;
  if (!first?.ending) return [];
  const reasons = trials.flatMap(({ ending }) => (ending ? ENDINGS[ending.reason] : []));
  const counts = groupsBySize(reasons, (reason) => reason).map(
    (same) => `in ${plural(same.length, 'trial')} ${same[0]}`,
  );
  return [
    line(`Endings: ${counts.join('; ')}.`),
    point([`Trial ${first.index + 1}`], conversationLines(first, first.ending)),
  ];
}
