import { findHunks } from '../../matching/explain/word-diff.ts';
import type { ContractDiff, DiffStep, StepKind } from '../../types/diff.ts';
import { escapeMarkup } from '../markup.ts';
import { describeDiff } from '../wording/before-after.ts';
import { wrappable } from './blocks.ts';

const WHO: Record<StepKind, string> = {
  system: 'System',
  user: 'User',
  assistant: 'Agent',
  calls: 'Tool',
  result: 'Result',
  tool: 'Result',
  refusal: 'Refusal',
  error: 'Error',
  request: 'Request',
};

/** Both texts whole, with the words that changed marked. */
function marked(was: string | null, now: string | null): string[] {
  const hunks = findHunks(was ?? '', now ?? '');
  const side = (text: string | null, tag: string, key: 'removed' | 'added'): string => {
    if (text === null) return '<p class="muted">No such step.</p>';
    const parts = hunks.map(
      (hunk) =>
        (hunk[key] && `<${tag}>${escapeMarkup(hunk[key])}</${tag}>`) + escapeMarkup(hunk.after),
    );
    return `<div class="text">${escapeMarkup(hunks[0]?.before ?? text)}${parts.join('')}</div>`;
  };
  return [side(was, 'del', 'removed'), side(now, 'ins', 'added')];
}

function rowHtml({ kind, was, now, differs }: DiffStep, isFirst: boolean): string {
  const who = `<span class="who">${WHO[kind]}</span>`;
  const font = kind === 'calls' || kind === 'result' ? ' call' : '';
  if (!differs)
    return `<li>${who}<div class="both text${font}">${escapeMarkup(now ?? '')}</div></li>`;
  const [left, right] = marked(was, now);
  const start = isFirst
    ? '<li class="first"><span class="first-mark">The first step that differs</span>'
    : '<li>';
  return `${start}${who}<div class="was${font}">${left}</div><div class="now${font}">${right}</div></li>`;
}

/** The accepted conversation beside the new one. A step that is the same is shown once. */
export function beforeAfterHtml(diff: ContractDiff): string {
  const first = diff.steps.findIndex(({ differs }) => differs);
  return (
    `<h4>Before and after</h4><p class="muted">${escapeMarkup(describeDiff(diff))}</p>` +
    '<ol class="steps pair"><li class="sides"><span></span><span>Accepted</span><span>This run</span></li>' +
    `${diff.steps.map((step, at) => wrappable(rowHtml(step, at === first))).join('')}</ol>`
  );
}
