import { clip, formatCount, plural } from '../../base/format.ts';
import { describeMasks } from '../redact.ts';
import { describeSource } from '../left-out.ts';
import type { Fields } from '../trace.ts';
import { budgetsOf } from './assertions.ts';
import { agreedAssertions, type Candidate } from './candidates.ts';
import { comment, flow, listEntry, listItem, textEntry } from './yaml-text.ts';

const NAME_LENGTH = 60;

/** The first words of the input, with a number if a contract already has that name. */
export function nameOf({ turns }: Candidate, taken: ReadonlySet<string>): string {
  const words = (turns[0]?.input ?? '')
    .slice(0, 1000)
    .toWellFormed()
    .normalize('NFC')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const start = clip(words, NAME_LENGTH).replace(/ [^ ]{0,15}…$/, '…') || 'Imported';
  let name = start;
  for (let number = 2; taken.has(name); number++) name = `${start} (${number})`;
  return name;
}

/** The lines of one item of `contracts`, under comments that say where it is from and what to edit. */
export function writeContract(
  candidate: Candidate,
  name: string,
): { lines: string[]; masked: string } {
  const { history, turns, count, paths, failedTools, source } = candidate;
  const agreed = agreedAssertions(candidate);
  const isConversation = turns.length > 1;
  const checksTools = agreed.flat().length > 0;
  const own = [...(isConversation ? [] : agreed.flat()), ...budgetsOf(candidate)];
  if (!checksTools && own.length === 0) own.push({ must_not_error: true });

  const said = [
    ...listEntry(
      'messages',
      history.map(({ role, content }) => [`role: ${role}`, ...textEntry('content', content)]),
    ),
    ...(isConversation
      ? listEntry(
          'turns',
          turns.map(({ input }, at) => [
            ...textEntry('input', input),
            ...assertionList(agreed[at] ?? []),
          ]),
        )
      : textEntry('input', turns[0]?.input ?? '')),
  ];
  const masked = said.join('\n');
  const masks = describeMasks(masked);
  const notes = [
    `From ${describeSource(source)}${count > 1 ? `, and ${plural(count - 1, 'repeat')}` : ''}.`,
    paths.size > 1 &&
      `The repeats took ${formatCount(paths.size)} tool paths. Only what four in five did is asserted.`,
    failedTools.length > 0 &&
      `To do: ${failedTools.join(', ')} gave an error on the way. Check that this is the path you want.`,
    !checksTools && 'To do: nothing here checks what the agent does. Add an assertion.',
    masks && `To do: put test values in place of what was redacted: ${masks}.`,
  ];
  const body = listItem([...textEntry('name', name), ...said, ...assertionList(own)]);
  return { lines: [...notes.flatMap((note) => (note ? comment(note) : [])), ...body], masked };
}

function assertionList(assertions: readonly Fields[]): string[] {
  return listEntry(
    'assertions',
    assertions.map((assertion) =>
      Object.entries(assertion).map(([key, value]) => `${key}: ${flow(value)}`),
    ),
  );
}
