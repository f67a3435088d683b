import { sum } from '../base/collections.ts';
import { firstTrue } from './first-true.ts';

/**
 * The rival rates that the test weighs against a `passRate` of 0.8. For another `passRate` they
 * keep the same ratio of odds, so they stay inside 0 to 1 and close in as the bar nears either end.
 */
const REFERENCE_RATE = 0.8;
const BETTER_RATES = [1, 0.96, 0.92];
const WORSE_RATES = [0.2, 0.5, 0.62];

const USUAL_SAMPLE = 50;

/**
 * A mixture likelihood ratio test (Robbins, 1970). While the true rate is `passRate` each ratio is
 * a martingale that starts at 1, so by Ville's inequality the chance that it ever reaches
 * 1 / (1 - confidence) is at most 1 - confidence, however often we look. Null while undecided.
 */
export function confidenceVerdict(
  passes: number,
  failures: number,
  passRate: number,
  confidence: number,
): 'pass' | 'fail' | null {
  // Any agent meets a bar of 0. One failure refutes a bar of 1, and nothing proves it.
  if (passRate === 0) return passes + failures > 0 ? 'pass' : null;
  if (passRate === 1) return failures > 0 ? 'fail' : null;

  const proven = (rivals: number[]): boolean => {
    const ratios = rivals.map((rival) => likelihoodRatio(passes, failures, passRate, rival));
    return (sum(ratios) / ratios.length) * (1 - confidence) >= 1;
  };
  if (proven(BETTER_RATES)) return 'pass';
  return proven(WORSE_RATES) ? 'fail' : null;
}

/** The straight passes that prove `passRate`; Infinity when no number does. */
export function fewestTrialsToPass(passRate: number, confidence: number): number {
  const passesAfter = (passes: number): boolean =>
    confidenceVerdict(passes, 0, passRate, confidence) === 'pass';
  return passesAfter(Number.MAX_SAFE_INTEGER)
    ? firstTrue(Number.MAX_SAFE_INTEGER, passesAfter)
    : Infinity;
}

export function defaultConfidenceSample(passRate: number, confidence: number): number {
  const fewest = fewestTrialsToPass(passRate, confidence);
  return fewest === Infinity ? USUAL_SAMPLE : Math.max(USUAL_SAMPLE, fewest);
}

function likelihoodRatio(
  passes: number,
  failures: number,
  passRate: number,
  referenceRival: number,
): number {
  const oddsRatio = oddsOfFailing(referenceRival) / oddsOfFailing(REFERENCE_RATE);
  const logPerPass = -Math.log(passRate + (1 - passRate) * oddsRatio);
  // Zero failures times the log of zero would be NaN.
  const logOfFailures = failures === 0 ? 0 : failures * (Math.log(oddsRatio) + logPerPass);
  return Math.exp(passes * logPerPass + logOfFailures);
}

function oddsOfFailing(rate: number): number {
  return (1 - rate) / rate;
}
