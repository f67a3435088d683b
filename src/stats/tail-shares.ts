/** Three trials against three give exactly 1 in 20 at best, which must not count as significant. */
const UNUSUAL_BELOW = Math.fround(0.05);

export function isUnusual(pValue: number): boolean {
  return pValue < UNUSUAL_BELOW;
}

/**
 * For each score, the share of all scores that are at least as high: its p-value among equally
 * likely arrangements. A score of 0 stands for an effect below its floor, and gets 1.
 */
export function tailShares(scores: Float32Array): Float32Array {
  const shares = new Float32Array(scores.length).fill(1);
  const counted: number[] = [];
  for (const score of scores) if (score > 0) counted.push(score);
  if (counted.length === 0) return shares;

  const shareOf = new Map<number, number>();
  Float32Array.from(counted)
    .sort()
    .reverse()
    .forEach((score, rank) => shareOf.set(score, (rank + 1) / scores.length));
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score > 0) shares[at] = shareOf.get(score) ?? 1;
  }
  return shares;
}
