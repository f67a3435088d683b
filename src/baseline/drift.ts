import { groupBy } from '../base/collections.ts';
import { plural } from '../base/format.ts';
import { permutationTest, type TestResult } from '../stats/permutation-test.ts';
import type { DriftFinding } from '../types/report.ts';
import type { Comparison } from './comparison.ts';
import { contractFindings } from './contract-findings.ts';
import {
  type Finding,
  kindAndSeverity,
  largestFirst,
  mostSevereFirst,
  nameSome,
} from './findings.ts';
import { suiteFindings } from './suite-findings.ts';

/** More unconfirmed findings of one kind than this are folded into one. */
const MOST_LISTED = 3;

/** Most severe first. The same trials give the same findings, in whatever order they come. */
export function findDrift(unordered: Comparison[]): DriftFinding[] {
  if (unordered.length === 0) return [];
  const comparisons = unordered.toSorted((a, b) => (a.contract.id < b.contract.id ? -1 : 1));
  // A quarantined contract never fails the run, so it confirms nothing, alone or with others.
  const counted = comparisons.filter(({ contract }) => !contract.quarantined);
  const test = permutationTest(counted.map(({ tested }) => tested));

  const ofContracts = comparisons.flatMap((comparison) => contractFindings(comparison, test));
  const folded = groupBy(ofContracts, kindAndSeverity).flatMap((group) => fold(group, test));
  return [...suiteFindings(counted, test), ...folded]
    .sort(mostSevereFirst)
    .map(({ size: _size, unusual: _unusual, ...finding }) => finding);
}

/** In a large suite of noisy contracts chance alone moves many, and a line each would bury the rest. */
function fold(findings: [Finding, ...Finding[]], test: TestResult): Finding[] {
  const [first] = findings.sort(largestFirst);
  const { unusual: beyondChance } = test.ofFamily(first.kind);
  if (first.severity === 'high' || (first.severity === 'medium' && beyondChance)) return findings;
  const ordinary = findings.filter(({ unusual }) => !unusual);
  if (ordinary.length <= MOST_LISTED) return findings;

  const examples = ordinary.map(({ contract, message }) => `"${contract}": ${message}`);
  const message = `unconfirmed changes in ${plural(ordinary.length, 'contract')}. ${nameSome(examples, '. ')}`;
  const accepted = ordinary.every((finding) => finding.accepted);
  return [
    ...findings.filter(({ unusual }) => unusual),
    {
      ...first,
      contract: null,
      message,
      accepted,
      contracts: ordinary.flatMap(({ contract }) => contract ?? []),
    },
  ];
}
