import { ASSERTIONS } from '../checks/registry.ts';
import { injectionList, injectionSchema, toBreakage } from '../inject/schema.ts';
import type { Assertion, Contract } from '../types/contract.ts';
import { markedNumber } from '../wire/exact-numbers.ts';
import {
  assertionList,
  assertionSchema,
  type ContractFields,
  contractSchema,
  defaultsSchema,
  turnList,
  turnSchema,
} from './schema/contract-schema.ts';
import type { Reader } from './schema/reader.ts';
import {
  childOf,
  isLong,
  losesDigits,
  mapEntries,
  mapLongNumbers,
  type MapNode,
  placeOf,
  scalarsIn,
  type SpecNode,
} from './yaml/node.ts';

/** What one mapping says, a contract or `defaults`, before the two are put together. */
export interface Draft extends Pick<Contract, 'turns' | 'assertions' | 'always' | 'inject'> {
  node: MapNode;
  fields: Partial<ContractFields>;
  /** False when a part was wrong and is left out here. */
  valid: boolean;
}

const NESTED = ['turns', 'assertions', 'always', 'cases', 'inject'];
const SWALLOWED_KEY = new RegExp(
  String.raw`\n *(assertions|always): *\n *- *(must_\w+|${Object.keys(ASSERTIONS).join('|')}):`,
);

export function readDraft(node: MapNode, role: 'contract' | 'defaults', reader: Reader): Draft {
  const { values, valid } =
    role === 'contract'
      ? reader.fields(node, contractSchema, { nested: NESTED })
      : reader.fields(node, defaultsSchema, { nested: NESTED, prefix: 'defaults.' });
  const draft: Draft = { node, fields: values, valid, turns: [], assertions: [], always: [] };
  draft.assertions = readAssertions(node, 'assertions', draft, reader);
  draft.always = readAssertions(node, 'always', draft, reader);
  draft.inject = readInjections(node.entries.get('inject'), draft, reader);

  const turns = node.entries.get('turns');
  if (turns && node.entries.has('input')) {
    reader.problems.add(turns, 'input and turns are both set. Make the input the first turn.');
    draft.valid = false;
  }
  if (turns) draft.turns = readTurns(turns, draft, reader);
  else if (values.input !== undefined) draft.turns = [{ input: values.input, assertions: [] }];
  checkIndentation(node, draft, reader);
  return draft;
}

function readTurns(list: SpecNode, draft: Draft, reader: Reader): Contract['turns'] {
  if (list.kind !== 'list' || list.items.length === 0) {
    return refuse(draft, reader, list, 'turns', turnList);
  }
  return list.items.flatMap((turn, at) => {
    if (turn.kind !== 'map') {
      return refuse(draft, reader, turn, `turns[${at}]`, turnSchema);
    }
    const prefix = `turns[${at}].`;
    const { values, valid } = reader.fields(turn, turnSchema, { nested: ['assertions'], prefix });
    const complete = reader.hasRequired(turn, turnSchema, prefix);
    draft.valid &&= valid && complete;
    checkIndentation(turn, draft, reader);
    return {
      input: values.input ?? '',
      assertions: readAssertions(turn, 'assertions', draft, reader),
    };
  });
}

function readAssertions(parent: MapNode, key: string, draft: Draft, reader: Reader): Assertion[] {
  const list = parent.entries.get(key);
  if (!list) return [];
  if (list.kind !== 'list') return refuse(draft, reader, list, key, assertionList);
  return list.items.flatMap((written) => {
    const item = withWholeIds(written);
    if (item.kind !== 'map' || item.entries.size === 0) {
      return refuse(draft, reader, item, 'this assertion', assertionSchema);
    }
    const { values, valid } = reader.fields(item, assertionSchema);
    draft.valid &&= valid;
    return Object.entries(values).map(([kind, fields]) => {
      const node = item.entries.get(kind) ?? item;
      const cells = subsetsOf(node).flatMap((subset) => cellsIn(subset, reader));
      return { rule: { kind, ...fields, ...(cells.length > 0 && { cells }) }, ...placeOf(node) };
    });
  });
}

function readInjections(list: SpecNode | undefined, draft: Draft, reader: Reader): Draft['inject'] {
  if (!list) return undefined;
  if (list.kind !== 'list') return refuse(draft, reader, list, 'inject', injectionList);
  return list.items.flatMap((item, at) => {
    const written = reader.read(
      mapLongNumbers(item, markedNumber),
      injectionSchema,
      `inject[${at}]`,
    );
    draft.valid &&= written !== undefined;
    return written ? { breakage: toBreakage(written), ...placeOf(item) } : [];
  });
}

/** The parts of an assertion that are compared with what the agent sent or got. */
function subsetsOf(rule: SpecNode): SpecNode[] {
  return ['args', 'result', 'body', 'body'].flatMap((key) => childOf(rule, key) ?? []);
}

/** In a call's `args`, a long id is compared by its digits. */
function withWholeIds(assertion: SpecNode): SpecNode {
  if (assertion.kind !== 'map' || !scalarsIn(assertion).some(isLong)) return assertion;
  return mapEntries(assertion, (_kind, rule) =>
    subsetsOf(rule).length > 0 ? mapLongNumbers(rule) : rule,
  );
}

function refuse(draft: Draft, reader: Reader, ...mismatch: Parameters<Reader['mismatch']>): [] {
  reader.mismatch(...mismatch);
  draft.valid = false;
  return [];
}

/** The arguments that are CSV cells, and so have no type. Warns of any that YAML has altered. */
function cellsIn(args: SpecNode, reader: Reader): string[] {
  const scalars = scalarsIn(args);
  for (const scalar of scalars.filter(losesDigits)) {
    reader.problems.warn(
      scalar,
      `YAML reads ${scalar.text} as the number ${scalar.value}. If the argument is text, put it in quotes.`,
    );
  }
  const cells = scalars.filter(({ untyped }) => untyped);
  for (const cell of cells.filter(({ text }) => /^\d(?:[.,]\d+)?E\+[1-9]\d$/.test(text))) {
    reader.problems.warn(
      cell,
      `${cell.text} looks like a long id that a spreadsheet has rounded. Format its column as text, and enter it again.`,
    );
  }
  return cells.map(({ text }) => text);
}

/** Under `input: |`, assertions that are indented too far become part of the message. */
function checkIndentation(parent: MapNode, draft: Draft, reader: Reader): void {
  const input = parent.entries.get('input');
  const [, key] = (input?.kind === 'scalar' && SWALLOWED_KEY.exec(input.text)) || [];
  if (!input || key === undefined || parent.entries.has(key)) return;
  reader.problems.add(
    input,
    `${key} is indented under input, which makes it part of the message. Line it up with input.`,
  );
  draft.valid = false;
}
