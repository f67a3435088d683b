import type { Tally } from '../types/history.ts';

/** `1,450`. By pattern, since the first use of `Intl` costs more than a whole replay. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 trial`, `3 trials`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `44%`. Never rounds to 0% or 100%, which would claim certainty. */
export function formatPercent(rate: number): string {
  const percent = Math.round(rate * 100);
  if (percent === 100 && rate < 1) return `${Math.floor(rate * 1000) / 10}%`;
  if (percent === 0 && rate > 0) return `${Math.ceil(rate * 1000) / 10}%`;
  return `${formatCount(percent)}%`;
}

/** `850ms`, `1.2s`, `5m`. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 120_000) return `${Math.round(ms / 100) / 10}s`;
  return `${Math.round(ms / 6000) / 10}m`;
}

/** At most `length` characters, with an ellipsis where cut, and never half a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** One UTF-16 unit as JSON and JavaScript escape it: `\u2028`. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** `3 of 5`. */
export function formatTally({ passes, trials }: Tally): string {
  return `${formatCount(passes)} of ${formatCount(trials)}`;
}
