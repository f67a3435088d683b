import { readMessages } from '../messages/read-messages.ts';
import { HAS_MEDIA, isFromUser, ownWords } from '../messages/user-words.ts';
import type { Fields, ImportedTurn, Message, Reading, ToolRun } from '../trace.ts';
import { fieldsOf, firstText } from '../values.ts';

/** A whole conversation: each message of the user's that was answered starts a turn. */
export function traceFromChat(chat: Fields): Reading {
  const error = firstText(chat.error, fieldsOf(chat.error).message);
  if (error !== undefined) return { kind: 'error', reason: error };
  const messages = readMessages(chat, 'user');
  if (messages.some(({ role, hasMedia }) => role === 'user' && hasMedia))
    return { kind: 'unusable', reason: HAS_MEDIA };
  if (messages.at(-1)?.failed) return { kind: 'error', reason: "it ends with a tool's error" };

  const turns: { input: string; replies: Message[] }[] = [];
  for (const message of messages) {
    const turn = turns.at(-1);
    if (!isFromUser(message)) {
      if (message.role !== 'user') turn?.replies.push(message);
    } else if (turn?.replies.length === 0) turn.input += `\n\n${ownWords(message.text)}`;
    else turns.push({ input: ownWords(message.text), replies: [] });
  }
  if (turns.length === 0) return { kind: 'unusable', reason: 'it has no message from a user' };
  const answered = turns.filter(({ replies }) => replies.length > 0);
  if (answered.length === 0) return { kind: 'unusable', reason: 'it has no reply to the user' };

  const replies = answered.flatMap((turn) => turn.replies);
  const steps = replies.filter(({ role }) => role === 'assistant').length;
  // A log that stops at its first request for a tool does not show what the run took.
  const isCut = steps === 1 && replies.some(({ calls }) => calls);
  return {
    kind: 'trace',
    trace: {
      history: [],
      turns: answered.map(({ input, replies }) => toTurn(input, replies)),
      steps: isCut ? undefined : steps,
    },
  };
}

function toTurn(input: string, messages: readonly Message[]): ImportedTurn {
  const tools: ToolRun[] = [];
  const waiting: { id?: string; run: ToolRun }[] = [];
  // Calls with no result between them are of one reply, even where each is an item of its own.
  let reply = 0;
  for (const { role, calls = [], callId, failed } of messages) {
    for (const { id, name, args } of calls) {
      const run: ToolRun = { name, args, reply, result: 'unseen' };
      tools.push(run);
      waiting.push({ id, run });
    }
    if (role !== 'tool') continue;
    reply++;
    const [call] = waiting.splice(
      Math.max(
        0,
        waiting.findIndex(({ id }) => id === callId),
      ),
      1,
    );
    if (call) call.run.result = failed ? 'failed' : 'ok';
  }
  return { input, tools, usedNoTool: tools.length === 0 && reply === 0 };
}
