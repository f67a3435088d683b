import { code, type Span } from './blocks.ts';

/** How the reader accepts a change: by a command that updates the baseline, or by a label. */
export type Accepting = { command: string } | { labels: Record<'drift' | 'drop', string> };

/** The end of a sentence such as "If it is intended, ". */
export function howToAccept(
  what: 'drift' | 'drop',
  accepting: Accepting = { command: 'agentspec test --update' },
): Span[] {
  if ('labels' in accepting) return ['add the label ', code(accepting.labels[what]), '.'];
  const command = accepting.command + (what === 'drop' ? ' --accept-drop' : '');
  return ['run ', code(command), ' and commit the baseline with the cassettes.'];
}
