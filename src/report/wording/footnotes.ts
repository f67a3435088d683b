import { clip, formatCount, plural } from '../../base/format.ts';
import { wasChecked } from '../../baseline/entry.ts';
import { hasFixedTrials } from '../../baseline/suite-changes.ts';
import type { Report } from '../../types/report.ts';
import { type Accepting, howToAccept } from './accepting.ts';
import { type Block, code, line } from './blocks.ts';
import { hasOpenHighDrift } from './drift.ts';
import { gateNotes, isSuiteWorse } from './history.ts';
import { adviseOnProof } from './proof.ts';
import { unseenTrials } from './spend.ts';
import { failing } from './status.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const OLD_MS = 30 * DAY_MS;

/** How this run differs from a run of the whole spec as written. Belongs beside the verdict. */
export function scopeNotes(report: Report): Block[] {
  const { shard, filter, tags, sample, trial, overrides, agent } = report.run;
  const notes: Block[] = [];
  if (shard) {
    const partial = 'This report is partial: the verdict and drift come from merging all';
    notes.push(line(`${partial} ${plural(shard.count, 'shard')}.`));
  }
  if (filter !== null) {
    notes.push(line('Only contracts whose name holds ', code(clip(filter, 200)), ' were run.'));
  }
  if (tags) {
    notes.push(line('Only contracts tagged ', code(clip(tags.join(' or '), 200)), ' were run.'));
  }
  if (hasFixedTrials(report.run)) {
    const which = sample ? plural(sample, 'trial') : `only trial ${trial}`;
    const caveat = 'A full run may give other verdicts, and only it can update the baseline.';
    notes.push(line(`Each contract ran ${which}, whatever the spec asks for. ${caveat}`));
  }
  if (agent === 'mock') {
    notes.push(line('The mock agent calls no model: this run tests the spec, not a real agent.'));
  } else if (overrides.agent !== null) {
    notes.push(line('Run with the agent ', code(overrides.agent), " in place of the spec's."));
  }
  if (overrides.model !== null) {
    notes.push(line('Run with the model ', code(overrides.model), " in place of the spec's."));
  }
  return notes;
}

export function baselineNotes(report: Report, accepting?: Accepting): Block[] {
  const { baseline, updated, contracts, drift, run } = report;
  const notes: Block[] = [];
  const compared = contracts.filter((contract) => contract.baseline && wasChecked(contract));
  if (baseline === 'skipped') {
    if (!run.shard) notes.push(line('Not compared with a baseline, so drift was not checked.'));
  } else if (baseline === 'missing') {
    const unchecked = 'No baseline to compare with, so regressions and drift were not checked.';
    notes.push(
      updated ||
        run.overrides.model !== null ||
        report.verdict !== 'pass' ||
        contracts.some(({ history }) => history)
        ? line(unchecked)
        : line(`${unchecked} Accept a run with `, code('agentspec test --update'), '.'),
    );
  } else if (compared.length === 0 || report.unchecked.length > 0) {
    notes.push(line('The comparison with the baseline is incomplete, so drift is not ruled out.'));
  } else {
    const which = `${formatCount(compared.length)} of ${plural(contracts.length, 'contract')}`;
    const found = drift.length === 0 ? ': no drift found in them' : '';
    const lacking = contracts.filter(wasChecked).length - compared.length;
    const rest = lacking > 0 ? ` No baseline for ${plural(lacking, 'other')}.` : '';
    notes.push(line(`Compared ${which} with the baseline${found}.${rest}`));
  }
  // An update would pass over the contracts that fail.
  const acceptable =
    !updated &&
    run.overrides.model === null &&
    failing(contracts).length === 0 &&
    !isSuiteWorse(report);
  if (hasOpenHighDrift(report) && acceptable) {
    const meaning = 'High drift is large, and unlikely to be chance.';
    notes.push(line(`${meaning} If it is intended, `, ...howToAccept('drift', accepting)));
  }
  if (updated) {
    const { written, removed } = updated;
    const counts = `${plural(written.length, 'contract')} written, ${formatCount(removed.length)} removed`;
    const changed = written.length + removed.length > 0;
    notes.push(line(changed ? `Baseline updated: ${counts}.` : 'The baseline was left as it is.'));
  }
  return [...notes, ...gateNotes(report, accepting)];
}

function age(ms: number): string {
  if (ms < HOUR_MS) return 'less than an hour';
  return ms < 2 * DAY_MS
    ? plural(Math.floor(ms / HOUR_MS), 'hour')
    : plural(Math.floor(ms / DAY_MS), 'day');
}

function ageNotes({ evidence, run }: Report): Block[] {
  if (!evidence) return [];
  const since = (time: string): number => Date.parse(run.startedAt) - Date.parse(time);
  const oldest = since(evidence.oldest);
  if (oldest <= 0) return [line('All evidence was gathered in this run.')];
  const [least, most] = [age(since(evidence.newest)), age(oldest)];
  const range = least === most ? most : `between ${least} and ${most}`;
  const note = `The evidence is ${range} old (first recorded ${evidence.oldest.slice(0, 10)}).`;
  if (oldest < OLD_MS) return [line(note)];
  const risk = 'Replay cannot see a provider change its model; record again with ';
  return [line(`${note} ${risk}`, code('--mode record'), '.')];
}

function unseenNotes(report: Report): Block[] {
  const count = unseenTrials(report);
  if (count === 0 || report.run.agent === 'mock') return [];
  const which = `${formatCount(count)} of ${plural(report.totals.trials, 'trial')}`;
  const seen = `In ${which} no model call was seen, so none was recorded or replayed.`;
  if (report.run.mode !== 'replay') return [line(seen)];
  return [line(`${seen} Replay mode cannot stop a call that goes round the gateway.`)];
}

/** What the verdict rests on: the number of trials, and their age. */
export function evidenceNotes(report: Report): Block[] {
  const { agent } = report.run;
  return [
    ...(agent === 'mock' || hasFixedTrials(report.run) ? [] : adviseOnProof(report.contracts)),
    ...unseenNotes(report),
    ...ageNotes(report),
  ];
}
