// What `bisect` found, for the terminal, the comment and its JSON.
import { type Group, groupsBySize, sum } from '../../base/collections.ts';
import { clip, formatTally, plural } from '../../base/format.ts';
import type { Forecast } from '../../engine/bisect/bisect.ts';
import { addSpend, NO_SPEND } from '../../engine/results/spend.ts';
import type { Blame, Suspect } from '../../types/bisection.ts';
import type { Tally } from '../../types/history.ts';
import type { Bisection, Report, Spend } from '../../types/report.ts';
import {
  type Block,
  firstFew,
  type Item,
  line,
  placeText,
  type Section,
  shortList,
} from './blocks.ts';
import { describeEdit } from './edits.ts';
import { describeAmount } from './spend.ts';
import { nameList, shortName } from './status.ts';

export interface Cause extends Suspect {
  /** Their names. */
  contracts: string[];
  /** The trials behind it, for each of those. */
  evidence: { contract: string; with: Tally; without: Tally }[];
  /** The edits without which it does no harm; absent for none. */
  togetherWith?: Suspect[];
}

const bisected = ({ contracts }: Report): (Bisection & { name: string })[] =>
  contracts.flatMap(({ name, bisection }) => (bisection ? { ...bisection, name } : []));

/** Each edit once, that which breaks most contracts first. */
export function causesIn(report: Report): Cause[] {
  const all = bisected(report).flatMap((found) =>
    (found.kind === 'edits' ? found.causes : []).flatMap((cause) =>
      cause.map((blame: Blame) => ({
        ...blame,
        contract: found.name,
        others: cause.filter((other) => other !== blame).map(({ edit }) => edit),
      })),
    ),
  );
  // The text round an edit may differ between contracts.
  const same = ({ path, was, now, file, line: at }: Suspect): unknown => [path, was, now, file, at];
  return groupsBySize(all, ({ edit, others }) => JSON.stringify([edit, ...others].map(same))).map(
    (group) => ({
      ...group[0].edit,
      contracts: group.map(({ contract }) => contract),
      evidence: group.map(({ edit: _edit, others: _others, ...evidence }) => evidence),
      ...(group[0].others.length > 0 && { togetherWith: group[0].others }),
    }),
  );
}

const nameOf = ({ path, file, line: at }: Suspect): string =>
  file && at
    ? placeText({ file, line: at })
    : `An edit of ${path === 'system' ? 'the system prompt' : clip(path, 200)}`;

const pooled = (tallies: readonly Tally[]): Tally => ({
  passes: sum(tallies, ({ passes }) => passes),
  trials: sum(tallies, ({ trials }) => trials),
});

function causeItem(cause: Cause, isOneOfSeveral: boolean): Item {
  const { contracts, evidence, togetherWith = [], file, line: at } = cause;
  const total = (side: 'with' | 'without'): Tally => pooled(evidence.map((each) => each[side]));
  const proof = (broken: Tally, mended: Tally, verb = ''): string =>
    `${formatTally(broken)} ${verb}with it, ${formatTally(mended)} without`;
  const partners = togetherWith.map((edit) => nameOf(edit).replace(/^An /, 'an '));
  const notes = [
    ...(partners.length > 0
      ? [`It fails together with ${shortList(partners, 5)}. Undoing either is enough.`]
      : []),
    ...(isOneOfSeveral ? ['Measured with the other causes undone. Each needs mending.'] : []),
  ];
  const each = firstFew(evidence, 5, (one) =>
    line(`"${shortName(one.contract)}": ${proof(one.with, one.without, 'passed ')}`),
  );
  return {
    label: 'cause',
    tone: 'bad',
    title: `${nameOf(cause)} breaks ${plural(contracts.length, 'contract')}: ${proof(total('with'), total('without'))}`,
    place: file && at ? { file, line: at } : null,
    blocks: [
      describeEdit({ ...cause, file: undefined }),
      ...each,
      ...notes.map((note) => line(note)),
    ],
  };
}

function otherItem(same: Group<Bisection & { name: string }>): Item {
  const [first] = same;
  const which = line(
    `Applies to ${nameList(
      same.map(({ name }) => name),
      3,
    )}.`,
  );
  if (first.kind === 'unknown') {
    const blocks = [line(clip(first.reason, 1000)), which];
    return { label: 'no answer', tone: 'warn', title: 'Could not tell', place: null, blocks };
  }
  const tallies = same.flatMap((each) => (each.kind === 'elsewhere' && each.tally) || []);
  const results = new Set(same.flatMap((each) => (each.kind === 'elsewhere' ? each.results : [])));
  const blocks: Block[] = [
    line(
      tallies.length > 0
        ? `With every edit undone, ${formatTally(pooled(tallies))} trials passed.`
        : 'The prompt, tools, parameters and model are as accepted, so there is no edit to undo. Bad luck would look the same.',
    ),
    ...(results.size > 0
      ? [line(`What tools give back has changed: ${clip(shortList([...results], 5), 600)}.`)]
      : []),
    which,
  ];
  const title = 'The cause is in the code or the provider';
  return { label: 'not an edit', tone: 'warn', title, place: null, blocks };
}

export function causeItems(report: Report): Item[] {
  const all = bisected(report);
  const several = new Set(
    all.flatMap((found) => (found.kind === 'edits' && found.causes.length > 1 ? found.name : [])),
  );
  const story = (found: Bisection): string =>
    found.kind === 'unknown' ? found.reason : String('tally' in found && found.tally === null);
  return [
    ...causesIn(report).map((cause) =>
      causeItem(
        cause,
        cause.contracts.some((name) => several.has(name)),
      ),
    ),
    ...groupsBySize(
      all.filter(({ kind }) => kind !== 'edits'),
      story,
    ).map(otherItem),
  ];
}

/** What the search played and spent. The report's totals leave that out. */
export function bisectSpend(report: Report): Spend & { trials: number } {
  const all = bisected(report);
  const trials = sum(all, (found) => found.trials);
  return { trials, ...all.map(({ spend }) => spend).reduce(addSpend, NO_SPEND) };
}

export function causeSections(report: Report): Section[] {
  const items = causeItems(report);
  const { trials, liveCalls, liveTokens, liveCost } = bisectSpend(report);
  const spent =
    liveCalls === 0
      ? 'nothing'
      : `${plural(liveCalls, 'live call')} ${describeAmount(liveTokens, liveCost)}`;
  if (trials + liveCalls > 0) {
    items
      .at(-1)
      ?.blocks.push(line(`Bisect played ${plural(trials, 'trial')}, and spent ${spent}.`));
  }
  return items.length === 0 ? [] : [{ heading: 'Why it fails', minor: false, items }];
}

export function forecastLine({
  contracts,
  edits,
  trials,
  mostTrials,
  tokens,
  cost,
}: Forecast): string {
  return `Bisecting ${plural(edits, 'edit')} for ${plural(contracts, 'failing contract')}. Expect about ${plural(trials, 'trial')} ${describeAmount(Math.round(tokens), cost)}, and at most ${mostTrials}. Those of an earlier search are free.`;
}
