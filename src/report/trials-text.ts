import { groupBy } from '../base/collections.ts';
import { asText } from '../base/json.ts';
import type { Entry } from '../recording/conversation.ts';
import type { Report, TrialReport } from '../types/report.ts';
import { defuseCommands, oneLine } from './plain-text.ts';
import { colorsFor, indent, type Style } from './text-blocks.ts';
import { entryLines } from './transcript.ts';

function entriesOf({ conversation, error, failures }: TrialReport): Entry[] {
  const entry = (label: Entry['label'], text: string): Entry => ({ label, text });
  return [
    ...conversation.flatMap(({ input, toolCalls, output }) => [
      entry('user', input),
      ...toolCalls.flatMap(({ name, args, result }) => [
        entry('calls', `${name}(${args === null ? '' : asText(args)})`),
        ...(result === undefined ? [] : [entry('result', asText(result))]),
      ]),
      entry('assistant', output),
    ]),
    ...(error === null ? [] : [entry('error', error)]),
    ...failures.map(({ assertion, message }) => entry('error', `${assertion}: ${message}`)),
  ];
}

/** A run's trials as the checks saw them. Those that went alike are printed once. */
export function renderTrials({ contracts }: Report, style: Style): string {
  const colors = colorsFor(style);
  const lines = contracts.flatMap(({ name, trials }) =>
    groupBy(trials, (trial) => JSON.stringify(entriesOf(trial))).flatMap((alike) => {
      const [trial] = alike;
      const numbers = alike.map(({ index }) => index + 1).join(', ');
      const outcome = trial.passed ? colors.green('passed') : colors.red('failed');
      return [
        '',
        `${colors.bold(oneLine(name))}, ${alike.length > 1 ? 'trials' : 'trial'} ${numbers}: ${outcome}`,
        ...indent(entriesOf(trial).flatMap((entry) => entryLines(entry, colors))),
      ];
    }),
  );
  return defuseCommands(lines.join('\n'));
}
