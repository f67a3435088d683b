const SHORTEST = 1000;
const LONGEST = 1_000_000;
const KEPT = 8;

/**
 * Keeps what a pure function gave for the last few long texts, since every call of a run repeats
 * its prompt. The result is shared, and must not be changed.
 */
export function rememberLong<T>(work: (text: string) => T): (text: string) => T {
  let kept: { text: string; result: T }[] = [];
  return (text) => {
    if (text.length < SHORTEST || text.length > LONGEST) return work(text);
    const found = kept.find((it) => it.text === text) ?? { text, result: work(text) };
    kept = [found, ...kept.filter((it) => it !== found)].slice(0, KEPT);
    return found.result;
  };
}
