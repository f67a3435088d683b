import { clip } from '../base/format.ts';
import type { Place } from '../types/contract.ts';
import type { ContractReport, Report } from '../types/report.ts';
import { oneLine, plainText } from './plain-text.ts';
import { blocksText } from './text-blocks.ts';
import { type Block, type Item, line } from './wording/blocks.ts';
import { causeItems } from './wording/causes.ts';
import { driftItems, withoutDriftOfFailures } from './wording/drift.ts';
import {
  assertionText,
  brokenAssertions,
  describeBreaches,
  describeTrial,
  howOften,
} from './wording/failures.ts';
import { suiteItems } from './wording/history.ts';
import { explainVerdict } from './wording/proof.ts';
import { failing, itemFor, statusOf } from './wording/status.ts';
import { describeUnchecked, groupUnchecked, runObstacles } from './wording/unchecked.ts';

export interface Annotation extends Place {
  level: 'error' | 'warning';
  title: string;
  message: string;
}

/** The runner cuts a message at 4,096 characters. */
const MAX_MESSAGE_LENGTH = 4000;

function annotate({ label, tone, title, blocks }: Item, place: Place): Annotation {
  return {
    level: tone === 'bad' ? 'error' : 'warning',
    title: plainText(oneLine(`${title} (${label})`)),
    message: clip(blocksText(blocks), MAX_MESSAGE_LENGTH),
    file: place.file,
    line: place.line,
  };
}

/** One annotation on the line of each broken assertion. */
function failureAnnotations(contract: ContractReport): Annotation[] {
  const at = (place: Place, blocks: Block[]): Annotation =>
    annotate(
      itemFor([contract], statusOf(contract), [...blocks, ...explainVerdict(contract)]),
      place,
    );
  const annotations = brokenAssertions(contract).map((breaches) => {
    const [{ failure, trial }] = breaches;
    const summary = line(`${assertionText(failure)}, ${howOften(breaches, contract)}`);
    return at(failure, [summary, ...describeBreaches(breaches), describeTrial(trial)]);
  });
  return annotations.length > 0 ? annotations : [at(contract, [])];
}

/** The most important first: GitHub shows ten of a level, so each contract gets one before any has two. */
export function listAnnotations(report: Report): Annotation[] {
  const top: Place = { file: report.run.spec, line: 1 };
  const failures = failing(report.contracts).map(failureAnnotations);
  const drift = driftItems(withoutDriftOfFailures(report))
    .filter(({ tone }) => tone !== 'quiet')
    .map((item) => annotate(item, item.place ?? top));
  return [
    ...causeItems(report).flatMap((item) => (item.place ? annotate(item, item.place) : [])),
    ...failures.flatMap((annotations) => annotations.slice(0, 1)),
    ...suiteItems(report).map((item) => annotate(item, top)),
    ...drift.filter(({ level }) => level === 'error'),
    ...failures.flatMap((annotations) => annotations.slice(1)),
    ...runObstacles(report).map((item) => annotate(item, top)),
    ...groupUnchecked(report.contracts).map((same) =>
      annotate(itemFor(same, statusOf(same[0]), describeUnchecked(same)), same[0]),
    ),
    ...drift.filter(({ level }) => level === 'warning'),
  ];
}
