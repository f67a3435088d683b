import type { Contract } from '../../types/contract.ts';
import type { Exchange } from '../../types/exchange.ts';

/** Letters and digits alone, since an agent may quote or escape what it passes on. */
const bare = (value: unknown): string =>
  JSON.stringify(value).replace(/\\+[nrt]|[^\p{L}\p{N}]/gu, '');

/** An agent that keeps its own memory ignores `history`, and is then tested on half a conversation. */
export function unsentMessages(
  { messages, file, line }: Contract,
  exchanges: readonly Pick<Exchange, 'call'>[],
): string[] {
  if (!messages) return [];
  const sent = exchanges.flatMap(({ call }) =>
    call.kind === 'model' ? bare([call.system, call.messages]) : [],
  );
  const said = messages.map(({ content }) => bare(content).slice(0, 40));
  if (sent.length === 0 || sent.some((text) => said.some((part) => text.includes(part)))) return [];
  return [
    `${file}:${line}: none of the contract's messages reached the model. Have the agent pass on its \`history\`, or write them as \`turns\`.`,
  ];
}
