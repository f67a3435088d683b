import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { lookUp } from '../base/collections.ts';
import { type Deals, GroupsPool, MeasurePool, SHUFFLES } from './pools.ts';
import { type Series, type SplitTable, tabulate } from './split-table.ts';
import { type Draw, listSplits } from './splits.ts';
import { isUnusual } from './tail-shares.ts';
import { SHORTEST_STREAK } from './threshold-gate.ts';

const SEED = 1;

/** What the groups show, in the real arrangement and in each shuffle. */
export interface Shuffles {
  /** Of the real arrangement, within each series alone. */
  seriesPValues: Map<Series, number>;
  /** For each shuffle, the least p-value of any series. */
  leastPValues: Float32Array;
  measures: Map<string, MeasurePool>;
  families: Map<string, GroupsPool>;
  allFamilies: GroupsPool;
  /** How many groups are unusual, and how many would be by chance alone, on average. */
  unusualGroups: { real: number; byChance: number };
}

/**
 * A small group has few splits, so each is worked out once, and a shuffle only deals every group
 * one of its splits.
 */
export function shuffle(groups: readonly (readonly Series[])[]): Shuffles {
  const draw = createDraw();
  const deals: Deals = new Uint16Array(SHUFFLES);
  const shuffles: Shuffles = {
    seriesPValues: new Map(),
    leastPValues: new Float32Array(SHUFFLES).fill(1),
    measures: new Map(),
    families: new Map(),
    allFamilies: new GroupsPool(),
    unusualGroups: { real: 0, byChance: 0 },
  };
  for (const group of groups) {
    addAllTrials(shuffles, dealGroup(group, deals, draw), deals);
    addOpenings(shuffles, dealGroup(group.map(openingOf), deals, draw), deals);
  }
  return shuffles;
}

/** A series whose values are all the same has no table. */
type Tables = Map<Series, SplitTable | null>;

/** Fills `deals` with this group's. */
function dealGroup(group: readonly Series[], deals: Deals, draw: Draw): Tables {
  const first = group.find(varies);
  const splits = first ? listSplits(first.before.length, first.after.length, draw) : [];
  if (first) for (let at = 1; at < deals.length; at++) deals[at] = draw(splits.length);
  return new Map(group.map((series) => [series, varies(series) ? tabulate(series, splits) : null]));
}

function addAllTrials(shuffles: Shuffles, tables: Tables, deals: Deals): void {
  for (const [series, table] of tables) {
    const { measure } = series;
    const pool = lookUp(shuffles.measures, measure.key, () => new MeasurePool(measure));
    pool.add(series, table, deals);
    shuffles.seriesPValues.set(series, table?.pValues[0] ?? 1);
  }
  const least = leastOf([...tables.values()]);
  if (least === null) return;
  lowerToDealt(shuffles.leastPValues, least, deals);
  shuffles.unusualGroups.real += Number(isUnusual(least[0] ?? 1));
  shuffles.unusualGroups.byChance += least.filter(isUnusual).length / least.length;
}

/**
 * Groups are counted by the trials that run before any streak can end. A side that stopped early
 * is more uniform than a shuffle expects, which makes large shifts a little too common. In one
 * group that is slight, but in a count it adds up: 200 unchanged groups would often be confirmed.
 */
function addOpenings(shuffles: Shuffles, tables: Tables, deals: Deals): void {
  const byFamily = new Map<string, (SplitTable | null)[]>();
  for (const [{ measure }, table] of tables) lookUp(byFamily, measure.family, () => []).push(table);
  for (const [family, own] of byFamily) {
    lookUp(shuffles.families, family, () => new GroupsPool()).add(leastOf(own), deals);
  }
  shuffles.allFamilies.add(leastOf([...tables.values()]), deals);
}

function openingOf({ measure, before, after }: Series): Series {
  return {
    measure,
    before: before.slice(0, SHORTEST_STREAK),
    after: after.slice(0, SHORTEST_STREAK),
  };
}

/** For each split, the least p-value in these tables; null when no split reaches a floor. */
function leastOf(tables: (SplitTable | null)[]): Float32Array | null {
  let least: Float32Array | null = null;
  for (const table of tables) {
    if (!table?.pValues.some((pValue) => pValue < 1)) continue;
    least ??= table.pValues.slice();
    lowerTo(least, table.pValues);
  }
  return least;
}

function createDraw(): Draw {
  const random = xoroshiro128plus(SEED);
  // The first numbers from a small seed are poorly mixed.
  random.jump();
  return (below) => Math.floor(((random.next() >>> 0) / 2 ** 32) * below);
}

function varies({ before, after }: Series): boolean {
  const known = [...before, ...after].filter((value) => value !== null);
  return known.some((value) => value !== known[0]);
}

export function lowerTo(least: Float32Array, pValues: Float32Array): void {
  for (let at = 0; at < least.length; at++) least[at] = Math.min(least[at] ?? 1, pValues[at] ?? 1);
}

function lowerToDealt(least: Float32Array, bySplit: Float32Array, deals: Deals): void {
  for (let at = 0; at < least.length; at++) {
    const pValue = bySplit[deals[at] ?? 0] ?? 1;
    if (pValue < (least[at] ?? 1)) least[at] = pValue;
  }
}
