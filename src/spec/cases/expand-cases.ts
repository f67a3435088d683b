import { clip } from '../../base/format.ts';
import { hashOf } from '../../base/json.ts';
import { nearestName } from '../../base/nearest-name.ts';
import type { Problems } from '../problems.ts';
import {
  childOf,
  keepEntries,
  mapEntries,
  type MapNode,
  type SpecNode,
  textNode,
} from '../yaml/node.ts';
import { cellOf, cellText, columnsUsed, fill, stepsOf } from './templates.ts';

const LABEL_LENGTH = 60;
/** A cell must not be able to write shell code. A command gets its row in AGENTSPEC_INPUT_FILE. */
const SHELL_KEYS = ['command', 'start', 'python'];
const HOOKS = ['beforeEach', 'afterEach'];
/** The http adapter fills these in for each turn. */
export const HTTP_COLUMNS = ['input', 'session', 'history'];
export const HTTP_KEYS = ['url', 'headers', 'body'];

/** A contract with `cases`, and the `defaults` that go with it. */
export interface Template {
  own: MapNode;
  defaults: MapNode | undefined;
}

/** A prompt in `agentConfig` may have template variables of its own, so only the other keys need columns. */
export function requiredColumns({ own, defaults }: Template): ReturnType<typeof columnsUsed> {
  const ownKeys = new Set([...own.entries.keys()].map((key) => (key === 'turns' ? 'input' : key)));
  const isInherited = (key: string): boolean =>
    key === 'assertions' || key === 'always' || !ownKeys.has(key === 'turns' ? 'input' : key);
  return [...own.entries, ...[...(defaults?.entries ?? [])].filter(([key]) => isInherited(key))]
    .filter(([key]) => key !== 'cases' && key !== 'agentConfig')
    .flatMap(([, node]) => columnsUsed(node));
}

/** The rows that have every column in use. */
export function usableRows(template: Template, rows: MapNode[], problems: Problems): MapNode[] {
  const [first] = rows;
  if (!first) return [];
  const columns = new Set(rows.flatMap((row) => [...row.entries.keys()]));
  const isKnown = (column: string): boolean =>
    columns.has(column) || rows.some((row) => cellOf(row, column));
  const required = requiredColumns(template);
  const unknown = required.filter(({ column }) => !isKnown(column));
  for (const { column, at } of unknown) {
    const nearest = nearestName(column, [...columns, ...pathsIn(first)]);
    const source = first.file === at.file ? 'cases' : first.file;
    const advice =
      nearest === undefined
        ? `Its columns are ${clip(JSON.stringify([...columns]), 200)}.`
        : `Did you mean {{${nearest}}}?`;
    problems.add(at, `{{${column}}} is not a column of ${source}. ${advice}`);
  }
  const configs = [template.own, template.defaults].map((node) => childOf(node, 'agentConfig'));
  const inShell = configs
    .flatMap((config) => SHELL_KEYS.map((key) => childOf(config, key)))
    .flatMap(columnsUsed);
  for (const { column, at } of inShell.filter((use) => isKnown(use.column))) {
    problems.add(
      at,
      `{{${column}}} is not filled into a command. Pass it in \`env\`, or read \`vars\` from $AGENTSPEC_INPUT_FILE.`,
    );
  }
  const hooks = HOOKS.flatMap(
    (key) => childOf(template.own, key) ?? childOf(template.defaults, key) ?? [],
  );
  for (const { column, at } of hooks.flatMap(columnsUsed).filter((use) => isKnown(use.column))) {
    problems.add(
      at,
      `{{${column}}} is not filled into a hook. Put it in the contract's name, and read $AGENTSPEC_CONTRACT.`,
    );
  }
  if (unknown.length > 0) return [];

  const inConfig = configs
    .flatMap(columnsUsed)
    .filter(({ column }) => isKnown(column) && !HTTP_COLUMNS.includes(column));
  return rows.filter((row) => {
    const missing = [...required, ...inConfig].find(({ column }) => !cellOf(row, column));
    if (missing) {
      problems.add(
        row,
        `this row has no "${missing.column}", which ${missing.at.file}:${missing.at.line} uses. Add it.`,
      );
    }
    return !missing;
  });
}

/** Those to the values in a row's objects, such as `vars.text`. */
function pathsIn(node: SpecNode, prefix = ''): string[] {
  return [...(node.kind === 'map' ? node.entries : [])].flatMap(([key, item]) => [
    prefix + key,
    ...pathsIn(item, `${prefix}${key}.`),
  ]);
}

/** The contract that one row makes. Its name and id come from the row's values, never its position. */
export function fillTemplate(
  template: Template,
  row: MapNode,
  spend: (size: number) => void,
): Template {
  const fillIn = (node: MapNode): MapNode =>
    mapEntries(node, (key, item) => {
      if (key === 'cases') return item;
      return key === 'agentConfig' ? fillConfig(item, row, spend) : fill(item, { row, spend });
    });
  const own = { ...fillIn(template.own), row: `${row.file}:${row.line}` };

  const isFixed = (key: string): boolean => columnsUsed(template.own.entries.get(key)).length === 0;
  const append = (key: string, suffix: () => string): void => {
    const node = own.entries.get(key);
    if (node?.kind === 'scalar' && node.text !== '' && isFixed(key)) {
      own.entries.set(key, textNode(node.text + suffix(), node));
    }
  };
  append('name', () => ` (${labelOf(identity(template, row))})`);
  append('id', () => `-${hashOf(identity(template, row)).slice(0, 10)}`);
  return { own, defaults: template.defaults && fillIn(template.defaults) };
}

function fillConfig(config: SpecNode, row: MapNode, spend: (size: number) => void): SpecNode {
  if (config.kind !== 'map' || columnsUsed(config).length === 0) return config;
  const forHttp = keepEntries(row, (column) => !HTTP_COLUMNS.includes(column));
  return mapEntries(config, (key, item) =>
    fill(item, { row: HTTP_KEYS.includes(key) ? forHttp : row, spend }),
  );
}

/**
 * The values that tell a row from the others: all but those that only assertions use, so that
 * mending an expectation loses no recording. The order of columns does not count.
 */
function identity({ own, defaults }: Template, row: MapNode): string[] {
  /** The columns used under these keys; of each turn, only `turnKey` counts. */
  const columnsAt = (keys: string[], turnKey: string): string[] => {
    const under = (key: string) => [childOf(own, key), childOf(defaults, key)];
    const turns = under('turns').flatMap((list) => (list?.kind === 'list' ? list.items : []));
    const nodes = keys.flatMap((key) =>
      key === 'turns' ? turns.map((turn) => childOf(turn, turnKey)) : under(key),
    );
    return nodes.flatMap(columnsUsed).map(({ column }) => column);
  };
  const sent = columnsAt(
    ['name', 'messages', 'input', 'turns', 'user', 'agentConfig', 'inject'],
    'input',
  );
  const expected = new Set(
    columnsAt(['assertions', 'always', 'skip', 'quarantine', 'turns'], 'assertions'),
  );
  const all = [...row.entries.keys()].sort();
  // A column such as `vars` may hold both what is sent and what is expected.
  const entered = [...sent, ...expected]
    .filter((path) => !row.entries.has(path) && cellOf(row, path))
    .map((path) => stepsOf(path)[0]);
  const others = all.filter((column) => !expected.has(column) && !entered.includes(column));
  const distinguishing = new Set([...sent, ...others]);
  return [...(distinguishing.size > 0 ? distinguishing : all)].flatMap((column) => {
    const cell = cellOf(row, column);
    return cell ? cellText(cell) : [];
  });
}

function labelOf(values: string[]): string {
  const whole = values.join(', ');
  const label = clip(whole.replace(/\s+/g, ' '), LABEL_LENGTH);
  return label === whole ? label : `${label} ${hashOf(values).slice(0, 8)}`;
}
