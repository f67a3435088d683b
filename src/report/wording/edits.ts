import { groupBy } from '../../base/collections.ts';
import { clip, plural } from '../../base/format.ts';
import { asText } from '../../base/json.ts';
import { shortHunk } from '../../matching/explain/word-diff.ts';
import type { ContractReport, Edit, Report } from '../../types/report.ts';
import { type Block, code, type Item, line, point, type Span, type Status } from './blocks.ts';
import { describeWhole, diffBlock, position } from './divergence.ts';
import { failing, itemFor, itemForAll } from './status.ts';

const CHANGED: Status = { label: 'changed', tone: 'quiet' };
const MOST_EDITS = 20;
const MOST_ITEMS = 10;

export function describeEdit({
  path,
  was,
  now,
  before = '',
  after = '',
  file,
  line: at,
}: Edit): Block {
  const where: Span[] = file && at ? [' at ', { place: { file, line: at } }] : [];
  const field = [code(clip(path, 200)), ...where];
  const [removed, added] = [asText(was), asText(now)];
  // Its own line is context enough, unless only space changed.
  const around =
    (removed + added).trim() === ''
      ? { before, after }
      : { before: before.split('\n').at(-1) ?? '', after: after.split(/\r?\n/, 1).join('') };
  const hunk = shortHunk({ ...around, removed, added });
  return describeWhole(field, was, now) ?? point(field, [diffBlock(hunk)]);
}

function preface(contracts: readonly ContractReport[]): Block[] {
  if (contracts.length > 0 && contracts.every(({ alreadyFailing }) => alreadyFailing))
    return [line('Since the last accepted run. The base branch may have these edits already.')];
  const starts = contracts.flatMap(({ divergence, spend }) =>
    divergence && spend.liveCalls > 0 ? position(divergence) : [],
  );
  return new Set(starts).size === 1 ? [line(`Went live at ${starts[0]}.`)] : [];
}

/** An item for each set of contracts that share edits. Those nearest to a failure come first. */
export function editItems({ edits = [], contracts }: Report, mostEdits = MOST_EDITS): Item[] {
  const failed = new Set(
    failing(contracts)
      .filter((one) => !one.alreadyFailing)
      .map(({ name }) => name),
  );
  const byName = new Map(contracts.map((contract) => [contract.name, contract]));
  const reach = ({ contracts: names }: Edit): number =>
    names.filter((name) => failed.has(name)).length * (contracts.length + 1) + names.length;
  const groups = groupBy(edits, (edit) => JSON.stringify(edit.contracts)).sort(
    ([a], [b]) => reach(b) - reach(a),
  );
  const shown = groups.slice(0, mostEdits === Infinity ? undefined : MOST_ITEMS);
  let room = mostEdits;
  let leftOut = edits.length;

  const items = shown.map((same, at): Item => {
    // A long list leaves one place to each of those after it.
    const kept = same.slice(0, room - (shown.length - 1 - at));
    room -= kept.length;
    leftOut -= kept.length;
    const names = same[0].contracts;
    const whose = names.flatMap((name) => byName.get(name) ?? []);
    const blocks = [...preface(whose), ...kept.map(describeEdit)];
    const only = names.length === 1 && byName.get(names[0] ?? '');
    if (only) return itemFor([only], CHANGED, blocks);
    if (names.length < contracts.length) return itemForAll(names, CHANGED, blocks);
    return {
      ...CHANGED,
      title: `All ${plural(names.length, 'contract')}`,
      names,
      place: null,
      blocks,
    };
  });
  const last = items.at(-1)?.blocks;
  if (leftOut > 0) {
    last?.push(
      line(`${plural(leftOut, 'more edit')} left out. The JSON and HTML reports hold all.`),
    );
  }
  // A hint is about a value that changes on every run, such as today's date.
  const edited = new Set(edits.flatMap((edit) => edit.contracts));
  const hints = contracts.flatMap(({ name, verdict, divergence }) =>
    edited.has(name) && verdict !== 'stale' ? (divergence?.hint ?? []) : [],
  );
  for (const hint of new Set(hints)) last?.push(line(`Hint: ${clip(hint, 600)}`));
  return items;
}
