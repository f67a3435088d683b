import { lookUp } from '../base/collections.ts';

const known = new Map<number, number>();

/** The z for which a standard normal lies between -z and z with this chance: 1.96 for 0.95. */
export function twoSidedZ(chance: number): number {
  return lookUp(known, chance, () => solve(chance, chanceWithin, 9));
}

function solve(chance: number, within: (at: number) => number, most: number): number {
  let [low, high] = [0, most];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (within(middle) < chance) low = middle;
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

/** The same for Student's t: 2.26 for 0.95 and 9 degrees of freedom. */
export function twoSidedT(chance: number, degrees: number): number {
  const angle = solve(chance, (at) => chanceWithinT(at, degrees), Math.PI / 2);
  return Math.sqrt(degrees) * Math.tan(angle);
}

/** For t = sqrt(degrees) * tan(angle), by Abramowitz and Stegun's series 26.7.3 and 26.7.4. */
function chanceWithinT(angle: number, degrees: number): number {
  const isOdd = degrees % 2 === 1;
  let [sum, term] = [0, isOdd ? Math.cos(angle) : 1];
  for (let power = Number(isOdd); power <= degrees - 2; power += 2) {
    sum += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
}
