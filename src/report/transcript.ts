import { lookUp } from '../base/collections.ts';
import { clip, formatDuration, plural } from '../base/format.ts';
import { recordedMoves } from '../engine/trial/user/prompt.ts';
import { type Entry, type History, newEntries, type Preamble } from '../recording/conversation.ts';
import type { ContractCassette } from '../recording/format/cassette-file.ts';
import { AGENT_TRACK, type Recording, USER_TRACK } from '../recording/store/recording-store.ts';
import type { Exchange } from '../types/exchange.ts';
import { defuseCommands, oneLine, printable } from './plain-text.ts';
import { type Colors, colorsFor, indent, type Style } from './text-blocks.ts';
import { endingText } from './wording/conversations.ts';

const LABEL_WIDTH = 10;
/** A prompt is folded if it has more than twice as many lines or characters. */
const FOLDED_LINES = 5;
const FOLDED_LENGTH = 400;
const PAINTS = {
  system: 'dim',
  tools: 'dim',
  thinking: 'dim',
  request: 'dim',
  response: 'dim',
  user: 'cyan',
  assistant: 'green',
  calls: 'yellow',
  result: 'magenta',
  tool: 'magenta',
  refusal: 'red',
  error: 'red',
} as const;

function exchangeFacts({ call, answer, latencyMs }: Exchange): string {
  const usage = answer.kind === 'reply' ? answer.reply.usage : null;
  return [
    ...(call.kind !== 'model' ? [] : [oneLine(call.model)]),
    ...(call.kind === 'service' ? [oneLine(call.service)] : []),
    ...(usage ? [plural(usage.input + usage.output, 'token')] : []),
    formatDuration(latencyMs),
  ].join(', ');
}

function folded(entry: Entry): Entry {
  const text = entry.text.trim();
  const lines = text.split('\n');
  const isShort = lines.length <= 2 * FOLDED_LINES && text.length <= 2 * FOLDED_LENGTH;
  if (entry.label !== 'system' || isShort) return entry;
  const start = clip(lines.slice(0, FOLDED_LINES).join('\n'), FOLDED_LENGTH);
  const size = `${plural(lines.length, 'line')}, ${plural(text.length, 'character')}`;
  return { ...entry, text: `${start}\n(${size} in all: --full shows them)` };
}

export function entryLines({ label, text }: Entry, colors: Colors): string[] {
  const [first = '', ...rest] = printable(text).trim().split('\n');
  return [
    colors[PAINTS[label]](label.padEnd(LABEL_WIDTH)) + first,
    ...indent(rest, ' '.repeat(LABEL_WIDTH)),
  ];
}

function trialHeading({ index, recordedAt }: Recording): string {
  return `Trial ${index + 1}, recorded ${oneLine(recordedAt).slice(0, 16).replace('T', ' ')} UTC`;
}

/** The simulated user's model had the roles the other way round, and its instructions came first. */
function userLines(exchanges: readonly Exchange[], colors: Colors, full = false): string[] {
  if (exchanges.length === 0) return [];
  const [history, preamble]: [History, Preamble] = [new Map(), new Map()];
  const entries = exchanges.flatMap((exchange) => newEntries(exchange, history, preamble));
  const first = entries.findIndex(({ label }) => label === 'user');
  const turned = entries.map(({ label, text }, at): Entry => {
    if (label === 'user') return { label: at === first ? 'system' : 'assistant', text };
    return { label: label === 'assistant' ? 'user' : label, text };
  });
  const last = recordedMoves(exchanges).at(-1);
  const why =
    typeof last === 'object'
      ? oneLine(endingText(last))
      : 'maxTurns was reached, or the agent had an error.';
  return [
    colors.dim(`As the simulated user saw it (${plural(exchanges.length, 'call')})`),
    ...indent(turned.flatMap((entry) => entryLines(full ? entry : folded(entry), colors))),
    `It ended as ${why}`,
  ];
}

/** A contract's recorded trials as conversations. Each exchange shows only what is new in it. */
export function renderCassette(
  { contract, trials }: ContractCassette,
  style: Style & { full?: boolean },
): string {
  const colors = colorsFor(style);
  const preambles = new Map<string, Preamble>();
  const trackLines = ([track, exchanges]: [string, Exchange[]]): string[] => {
    const isAgent = track === AGENT_TRACK;
    if (track === USER_TRACK) return userLines(exchanges, colors, style.full);
    if (isAgent && exchanges.length === 0) return ['The agent made no model call.'];
    const preamble = lookUp(preambles, track, () => new Map());
    const noun = isAgent ? 'Turn' : track.charAt(0).toUpperCase() + track.slice(1);
    const history: History = new Map();
    return exchanges.flatMap((exchange, at) => {
      const entries = newEntries(exchange, history, preamble);
      return [
        colors.dim(`${noun} ${at + 1} (${exchangeFacts(exchange)})`),
        ...indent(
          entries.flatMap((entry) => entryLines(style.full ? entry : folded(entry), colors)),
        ),
      ];
    });
  };
  const lines = [
    `${colors.bold(oneLine(contract))}: ${plural(trials.length, 'recorded trial')}`,
    ...trials.flatMap((trial) => [
      '',
      colors.bold(trialHeading(trial)),
      ...indent(Object.entries(trial.tracks).flatMap(trackLines)),
    ]),
  ];
  return defuseCommands(lines.join('\n'));
}
