import type { Span, SpanKind } from '../redaction/spans.ts';

/** What this run's request holds where the recording has a placeholder or an ignored value. */
export interface Binding {
  recorded: string;
  actual: string;
  kind: SpanKind;
}

/** Where in the actual text a value for this slot can end, if it starts at `start`. Best first. */
export type SlotEnds = (recorded: string, kind: SpanKind, start: number) => number[];

interface PartialMatch {
  binding: Binding;
  earlier: PartialMatch | null;
}

/** Keeps the work linear where a text can be read in many ways. */
const MOST_READINGS = 8;

/**
 * Reads `actual` as `recorded` with other values in its slots, which are in order and do not
 * overlap. Null if the text round the slots differs.
 */
export function matchText(
  recorded: string,
  slots: readonly Span[],
  actual: string,
  options: { slotEnds: SlotEnds; anySpacing: boolean },
): Binding[] | null {
  const exactly = read(recorded, slots, actual, options.slotEnds, skipExactly);
  if (exactly !== null || !options.anySpacing) return exactly;
  return read(recorded, slots, actual, options.slotEnds, skipWithAnySpacing);
}

function read(
  recorded: string,
  slots: readonly Span[],
  actual: string,
  slotEnds: SlotEnds,
  skip: (literal: string, text: string, start: number) => number,
): Binding[] | null {
  const first = skip(recorded.slice(0, slots[0]?.start), actual, 0);
  if (first === -1) return null;

  // By how far they have come in the actual text.
  let readings = new Map<number, PartialMatch | null>([[first, null]]);
  for (const [position, slot] of slots.entries()) {
    const value = recorded.slice(slot.start, slot.end);
    const following = recorded.slice(slot.end, slots[position + 1]?.start);
    const next = new Map<number, PartialMatch | null>();
    for (const [start, earlier] of readings) {
      for (const end of slotEnds(value, slot.kind, start)) {
        const reached = skip(following, actual, end);
        if (reached === -1 || next.has(reached)) continue;
        if (next.size >= MOST_READINGS && reached < actual.length) continue;
        const binding = { recorded: value, actual: actual.slice(start, end), kind: slot.kind };
        next.set(reached, { binding, earlier });
      }
    }
    if (next.size === 0) return null;
    readings = next;
  }

  const whole = readings.get(actual.length);
  if (whole === undefined) return null;
  const bindings: Binding[] = [];
  for (let reading = whole; reading !== null; reading = reading.earlier) {
    bindings.push(reading.binding);
  }
  return bindings.reverse();
}

/** The position after `literal`, if `text` holds it at `start`; else -1. */
function skipExactly(literal: string, text: string, start: number): number {
  return text.startsWith(literal, start) ? start + literal.length : -1;
}

/** White space may come and go, unless that joins or splits a word. */
function skipWithAnySpacing(literal: string, text: string, start: number): number {
  let at = start;
  for (let from = 0; ; from++, at++) {
    const [literalGap, textGap] = [gapAt(literal, from), gapAt(text, at)];
    const gapChanged = literalGap > 0 !== textGap > 0;
    if (gapChanged && /^\w\w$/.test(literal.charAt(from - 1) + literal.charAt(from + literalGap))) {
      return -1;
    }
    from += literalGap;
    at += textGap;
    if (from === literal.length) return at;
    if (literal[from] !== text[at]) return -1;
  }
}

function gapAt(text: string, start: number): number {
  let end = start;
  while (end < text.length && text.charAt(end).trim() === '') end++;
  return end - start;
}
