import type { Problems } from '../problems.ts';
import { childOf, childrenOf, type MapNode } from '../yaml/node.ts';
import { HTTP_COLUMNS, HTTP_KEYS, type Template } from './expand-cases.ts';
import { cellOf, columnsUsed } from './templates.ts';

/** Points out each `{{column}}` that stays as it is written. `row` is the first of the contract's cases. */
export function warnOfUnfilled(
  root: MapNode,
  { own, defaults }: Template,
  row: MapNode | undefined,
  problems: Problems,
): void {
  const layers = [own, defaults];
  if (!row) {
    const turns = childOf(own, 'turns') ?? childOf(defaults, 'turns');
    const lists = [...layers, ...(turns ? childrenOf(turns) : [])].flatMap((node) => [
      childOf(node, 'assertions'),
      childOf(node, 'always'),
    ]);
    const user = childOf(own, 'user') ?? childOf(defaults, 'user');
    for (const { column, at } of [...lists, user].flatMap(columnsUsed)) {
      problems.warn(
        at,
        `{{${column}}} is taken as it is written, since the contract has no cases. To fill it in, add \`cases\` with that column.`,
      );
    }
  }

  const config = childOf(root, 'agentConfig');
  const agent = childOf(root, 'agent');
  const isHttp = agent?.kind === 'scalar' && agent.text === 'http';
  for (const [key, node] of config?.kind === 'map' ? config.entries : []) {
    if (layers.some((layer) => childOf(childOf(layer, 'agentConfig'), key))) continue;
    const isSent = isHttp && HTTP_KEYS.includes(key);
    for (const { column, at } of columnsUsed(node)) {
      // Elsewhere, a name that is no column may belong to the agent's own templates.
      if (isSent ? HTTP_COLUMNS.includes(column) : !row || !cellOf(row, column)) continue;
      problems.warn(
        at,
        `{{${column}}} goes out as it is written, since the top-level agentConfig is not filled in. To fill it from cases, move ${key} to defaults.agentConfig.`,
      );
    }
  }
}
