import { formatCount } from '../base/format.ts';
import { defaultConfidenceSample, fewestTrialsToPass } from '../stats/confidence-gate.ts';
import type { Gate } from '../types/contract.ts';
import { MAX_TRIALS } from './limits.ts';
import type { Problems } from './problems.ts';
import type { Draft } from './read-draft.ts';
import type { Located } from './yaml/node.ts';

const DEFAULT_SAMPLE = 5;
const DEFAULT_PASS_RATE = 0.8;
const DEFAULT_RECHECK = 20;
const DEFAULT_HISTORY = 10;

/** The gate of a contract. Its own `sample` or `confidence` overrides a `recheck` in `defaults`. */
export function readGate(own: Draft, defaults: Draft | undefined, problems: Problems): Gate {
  const given = { ...defaults?.fields, ...own.fields };
  const { passRate = DEFAULT_PASS_RATE, adaptive = true } = given;
  const confidence = given.confidence || null;
  const at = (key: string): Located =>
    own.node.entries.get(key) ?? defaults?.node.entries.get(key) ?? own.node;
  const recheckYieldsTo = (key: 'sample' | 'confidence'): boolean =>
    own.fields.recheck === undefined && own.fields[key] !== undefined;

  const byHistory = given.gate === 'baseline' && confidence === null;
  if (
    given.history !== undefined &&
    given.gate !== 'baseline' &&
    defaults?.fields.gate !== 'baseline'
  ) {
    problems.warn(
      at('history'),
      'history has no effect without `gate: baseline`. Add that, or remove history.',
    );
  }
  if (own.fields.gate === 'baseline' && confidence !== null) {
    problems.warn(
      at('gate'),
      'a contract with confidence keeps that gate. Set `confidence: false` to compare it with its history.',
    );
  }
  if (passRate === 0 && own.always.length + (defaults?.always.length ?? 0) === 0) {
    problems.warn(
      at('passRate'),
      'with passRate 0 the contract could never fail. Raise it, or use `quarantine: true`.',
    );
  }

  if (confidence === null) {
    const sample = given.sample ?? DEFAULT_SAMPLE;
    const recheck = given.recheck ?? (given.sample === undefined && DEFAULT_RECHECK);
    if (recheck && recheck < sample && !recheckYieldsTo('sample')) {
      problems.warn(
        at('recheck'),
        `recheck is ${recheck}, below the sample of ${sample}, and has no effect. It counts all trials, so set it higher than sample.`,
      );
    }
    return {
      sample,
      passRate,
      recheck: recheck && recheck > sample ? recheck : null,
      adaptive,
      confidence,
      ...(byHistory && { history: given.history ?? DEFAULT_HISTORY }),
    };
  }

  if (given.recheck && !recheckYieldsTo('confidence')) {
    problems.warn(
      at('recheck'),
      'recheck has no effect with confidence, whose gate samples until it is sure. Remove recheck, or set `confidence: false`.',
    );
  }
  const fewest = fewestTrialsToPass(passRate, confidence);
  const claim = `a passRate of ${passRate} at confidence ${confidence}`;
  const sample =
    given.sample ?? Math.min(MAX_TRIALS, defaultConfidenceSample(passRate, confidence));
  if (fewest > MAX_TRIALS) {
    const trials =
      fewest === Infinity
        ? 'no number of trials'
        : `no sample up to the limit of ${formatCount(MAX_TRIALS)}`;
    problems.add(
      at('confidence'),
      `${trials} can prove ${claim}. Lower passRate, or list what must never break under \`always\`.`,
    );
  } else if (sample < fewest) {
    problems.add(
      at('sample'),
      `sample is ${sample}, so the contract could never pass: proving ${claim} takes ${fewest} straight passes. Set sample to at least ${fewest}, or leave it out.`,
    );
  }
  return { sample, passRate, recheck: null, adaptive, confidence };
}
