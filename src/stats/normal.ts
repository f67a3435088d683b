import { lookUp } from '../base/collections.ts';

const known = new Map<number, number>();

/** The z for which a standard normal lies between -z and z with this chance: 1.96 for 0.95. */
export function twoSidedZ(chance: number): number {
  return lookUp(known, chance, () => solve(chance));
}

function solve(chance: number): number {
  let [low, high] = [0, 9];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (chanceWithin(middle) < chance) low = middle;
    else high = middle;
  }
  return low;
}

/** Twice the density, times the series z + z^3/3 + z^5/(3*5) + ... (Marsaglia, 2004). */
function chanceWithin(z: number): number {
  let sum = 0;
  for (let term = z, odd = 3; sum + term > sum; odd += 2) {
    sum += term;
    term *= (z * z) / odd;
  }
  return sum * Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2);
}
