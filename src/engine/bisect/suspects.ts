// Cuts "What changed" into the edits that are undone one by one: a sentence or line of a text, or a
// whole field. Part of a sentence, or of a tool's schema, would leave a request that nobody wrote.
import { groupBy } from '../../base/collections.ts';
import { asText } from '../../base/json.ts';
import type { Suspect } from '../../types/bisection.ts';
import type { Edit } from '../../types/report.ts';

const STEP = String.raw`(?:\.[^.[]+|\["(?:[^"\\]|\\.)*"\])`;
/** Some APIs keep their parameters one level down. */
const FIELD = new RegExp(
  String.raw`^(?:system|(?:model|toolOrder)$|tools${STEP}{1,2}|params(?:\.(?:generationConfig|generation_config|inferenceConfig|options)\b)?${STEP})`,
);
const TEXT = new RegExp(
  String.raw`^(?:system|(?:system|messages)\[\d+\](?:\.parts\[\d+\])?\.text|tools${STEP}\.description)$`,
);
const SIGNATURE = new RegExp(String.raw`^tools${STEP}(?:\.schema)?$`);
const SENTENCE_END = /\n|[.!?。](?:\s|$)/;
const CONTEXT_LENGTH = 80;
/** A longer block is a new text, not some new rules. */
const MOST_LINES = 60;

/** The part of a request that is put back as a whole, for a path into it. */
export const fieldOf = (path: string): string | undefined => FIELD.exec(path)?.[0];

export const isHunk = ({ path, before }: Suspect): boolean =>
  before !== undefined && TEXT.test(path);

const isSetting = ({ path }: Suspect): boolean => /^(?:params|model)/.test(path);

/** A whole tool or its schema, which the agent's code has to fit. */
export const isSignature = ({ path }: Suspect): boolean => SIGNATURE.test(fieldOf(path) ?? '');

/** The model and the parameters come last, as a provider may refuse a mix of old and new ones. */
export function suspectsIn(report: readonly Edit[]): Suspect[] {
  const edits = report.map(({ contracts: _contracts, ...edit }): Suspect => edit);
  const whole = new Set(edits.flatMap((edit) => (isHunk(edit) ? [] : (fieldOf(edit.path) ?? []))));
  const inField = ({ path }: Suspect): boolean => whole.has(fieldOf(path) ?? '');
  const hunks = edits.filter((edit) => isHunk(edit) && !inField(edit));
  const fields = groupBy(edits.filter(inField), ({ path }) => fieldOf(path) ?? '').map(
    ([first, ...others]) => (others.length === 0 ? first : asOne([first, ...others])),
  );
  fields.sort((a, b) => Number(isSetting(a)) - Number(isSetting(b)));
  return [...joinSentences(hunks).flatMap(byLine), ...fields];
}

/** The edits that a provider may accept only all together, such as a model and its parameters. */
export function settingsIn(edits: readonly Suspect[]): { parts: Suspect[]; whole: Suspect } {
  const choosesTool = edits.some(({ path }) => /^params.*tool_?(?:choice|config)/i.test(path));
  const parts = edits.filter((edit) => isSetting(edit) || (choosesTool && isSignature(edit)));
  const { was, now } = asOne(parts);
  const sections = new Set(parts.map(({ path }) => path.replace(/[.[].*/s, '')));
  return { parts, whole: { path: [...sections].sort().join(' and '), was, now } };
}

function asOne(edits: readonly Suspect[]): Suspect {
  const side = (key: 'was' | 'now'): Suspect['was'] =>
    edits.map((edit) => ({ [edit.path]: edit[key] }));
  const { file, line } = edits.find((edit) => edit.file) ?? {};
  const path = fieldOf(edits[0]?.path ?? '') ?? '';
  return { path, was: side('was'), now: side('now'), ...(file && { file, line }) };
}

function joinSentences(hunks: readonly Suspect[]): Suspect[] {
  const joined: Suspect[] = [];
  for (const hunk of hunks) {
    const last = joined.at(-1);
    const gap = hunk.before ?? '';
    const follows = last?.path === hunk.path && last.after === gap && gap.length < CONTEXT_LENGTH;
    if (!follows || SENTENCE_END.test(gap) || asText(last.now).endsWith('\n')) {
      joined.push({ ...hunk });
      continue;
    }
    last.was = asText(last.was) + gap + asText(hunk.was);
    last.now = asText(last.now) + gap + asText(hunk.now);
    last.after = hunk.after;
  }
  return joined;
}

/** Each line of a block that was added or removed is an edit of its own, yet to be located. */
function byLine(hunk: Suspect): Suspect[] {
  const [was, now] = [linesOf(asText(hunk.was)), linesOf(asText(hunk.now))];
  const count = Math.max(was.length, now.length);
  if (count < 2 || count > MOST_LINES || Math.min(was.length, now.length) > 1) return [hunk];
  return Array.from({ length: count }, (_none, at) => ({
    path: hunk.path,
    was: was[at] ?? '',
    now: now[at] ?? '',
    before: (hunk.before + now.slice(0, at).join('')).slice(-CONTEXT_LENGTH),
    after: (now.slice(at + 1).join('') + hunk.after).slice(0, CONTEXT_LENGTH),
  }));
}

/** Each takes its own line break along, on the side on which the block has its own. */
function linesOf(text: string): string[] {
  return text.endsWith('\n') ? text.split(/(?<=\n)(?=[^\n])/) : text.split(/(?<=[^\n])(?=\n)/);
}
