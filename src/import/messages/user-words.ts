import type { HistoryMessage } from '../../types/trace.ts';
import type { Message } from '../trace.ts';

/** What frameworks add to a user's message: smolagents, CrewAI and the Claude Agent SDK. */
const WRAPPINGS = [
  /^New task:\n/,
  /^\s*Current Task: (?=[^]*\n\nThis is the expected criteria)/,
  /\n\nThis is the expected criteria for your final answer:[^]*/,
  /^(?:\s*<system-reminder>[^]*?<\/system-reminder>)+/,
];

export interface Opening {
  history: HistoryMessage[];
  input: string;
  hasMedia: boolean;
}

export function ownWords(text: string): string {
  return WRAPPINGS.reduce((rest, wrapping) => rest.replace(wrapping, ''), text).trim();
}

export function isFromUser({ role, text, hasMedia }: Message): boolean {
  return role === 'user' && (hasMedia === true || ownWords(text) !== '');
}

/** The user's last message, and the conversation before it. One side's messages in a row are joined. */
export function openingOf(messages: readonly Message[]): Opening | undefined {
  const said = messages.slice(0, messages.findLastIndex(isFromUser) + 1);
  const history: HistoryMessage[] = [];
  for (const { role, text } of said) {
    const content = role === 'user' ? ownWords(text) : text.trim();
    if (role === 'tool' || content === '') continue;
    const last = history.at(-1);
    if (last?.role === role) last.content += `\n\n${content}`;
    else history.push({ role, content });
  }
  if (said.length === 0) return undefined;
  const input = history.at(-1)?.role === 'user' ? history.pop()?.content : '';
  return {
    history,
    input: input ?? '',
    hasMedia: said.some((message) => message.role === 'user' && message.hasMedia),
  };
}

export const HAS_MEDIA = 'the user sent an image, sound or a file, which a contract cannot send';
