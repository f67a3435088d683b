import { InputError } from '../base/errors.ts';
import { MIB } from '../base/files.ts';
import { formatCount } from '../base/format.ts';
import { definitionOf, listAssertions } from '../checks/registry.ts';
import { foldText } from '../checks/text/find-keyword.ts';
import type { Contract, Place } from '../types/contract.ts';
import type { JsonObject } from '../types/json.ts';
import { whyNeverFits } from '../wire/service/when.ts';
import type { AgentConfigs } from './agent-config.ts';
import { buildContract } from './build-contract.ts';
import { fillTemplate, requiredColumns, type Template, usableRows } from './cases/expand-cases.ts';
import { type Folders, readCases } from './cases/read-cases.ts';
import { columnsUsed } from './cases/templates.ts';
import { warnOfUnfilled } from './cases/unfilled-variables.ts';
import { MAX_CONTRACTS, MAX_EXPANDED_SIZE } from './limits.ts';
import { type Draft, readDraft } from './read-draft.ts';
import { contractSchema } from './schema/contract-schema.ts';
import type { Reader } from './schema/reader.ts';
import { childOf, keepEntries, type MapNode, placeOf, type SpecNode } from './yaml/node.ts';
import { valueOf } from './yaml/node-value.ts';

interface Setting {
  /** The spec's top level. */
  root: MapNode;
  folders: Folders;
  configs: AgentConfigs;
  reader: Reader;
}

/** Turns the items of `contracts` into contracts, one for each row of an item's `cases`. */
export class ContractLoader {
  readonly contracts: Contract[] = [];
  readonly #setting: Setting;
  readonly #defaults: MapNode | undefined;
  #plainDefaults: Draft | undefined;
  readonly #names = new Map<string, string>();
  readonly #ids = new Map<string, string>();
  #filledSize = 0;

  constructor(setting: Setting) {
    this.#setting = setting;
    const defaults = setting.root.entries.get('defaults');
    this.#defaults = defaults?.kind === 'map' ? defaults : undefined;
    if (this.#defaults) this.#checkFixedKeys(this.#defaults, 'defaults');
  }

  /** Throws at a limit, since going on is what the limit is there to prevent. */
  async add(items: readonly SpecNode[]): Promise<void> {
    const { root, reader } = this.#setting;
    for (const [at, own] of items.entries()) {
      this.#makeRoom(items.length - at, own);
      if (own.kind !== 'map') {
        reader.mismatch(own, 'this contract', contractSchema);
        continue;
      }
      const cases = childOf(own, 'cases') ?? childOf(this.#defaults, 'cases');
      const template = { own, defaults: this.#defaults };
      if (cases) await this.#addRows(template, cases);
      else {
        this.#plainDefaults ??= this.#defaults && readDraft(this.#defaults, 'defaults', reader);
        this.#addOne(own, this.#plainDefaults, {});
        warnOfUnfilled(root, template, undefined, reader.problems);
      }
    }
  }

  async #addRows(template: Template, cases: SpecNode): Promise<void> {
    const { root, reader, folders } = this.#setting;
    const wanted = requiredColumns(template).map(({ column }) => column);
    const given = await readCases(cases, wanted, folders, reader);
    this.#makeRoom(given.length, cases);
    const rows = usableRows(template, given, reader.problems);
    if (rows.length === 0) this.#checkFixedKeys(template.own, 'contract');
    else warnOfUnfilled(root, template, rows[0], reader.problems);

    const spend = (size: number): void => {
      this.#filledSize += size;
      if (this.#filledSize <= MAX_EXPANDED_SIZE) return;
      const message = `with these cases filled in, the suite is over the limit of ${MAX_EXPANDED_SIZE / MIB} MiB. Split it into several specs.`;
      throw new InputError({ ...placeOf(cases), message });
    };
    for (const row of rows) {
      const { own, defaults } = fillTemplate(template, row, spend);
      this.#addOne(
        own,
        defaults && readDraft(defaults, 'defaults', reader),
        valueOf(row) as JsonObject,
      );
    }
  }

  /** Reports what is wrong whatever a row would fill in. */
  #checkFixedKeys(node: MapNode, role: 'contract' | 'defaults'): void {
    const fixed = keepEntries(node, (_key, item) => columnsUsed(item).length === 0);
    readDraft(fixed, role, this.#setting.reader);
  }

  #addOne(own: MapNode, defaults: Draft | undefined, vars: JsonObject): void {
    const { root, configs, reader } = this.#setting;
    const layers = [root, defaults?.node, own].map((node) => childOf(node, 'agentConfig'));
    const agentConfig = configs.resolve(layers, childOf(root, 'agent') ?? root);
    const draft = readDraft(own, 'contract', reader);
    const contract = buildContract(draft, defaults, { vars, agentConfig }, reader.problems);
    this.contracts.push(contract);
    if (contract.name !== '') this.#checkUnique(contract, own);
    if (own.row !== undefined && contract.turns.some(({ input }) => input.trim() === '')) {
      reader.problems.warn(own, 'the input is empty. If the row is a total or a note, remove it.');
    }

    this.#checkServices(contract);
    if (contract.user && !root.entries.has('simulatedUser')) {
      reader.problems.add(
        childOf(own, 'user') ?? childOf(defaults?.node, 'user') ?? own,
        'user needs a model to play it. Add one to the spec, as in `simulatedUser: {agent: openai, agentConfig: {model: gpt-6-luna}}`.',
      );
    }
    if (root.entries.has('judge')) return;
    for (const assertion of listAssertions(contract)) {
      if (definitionOf(assertion.rule).needs !== 'a judge') continue;
      reader.problems.add(
        assertion,
        `${assertion.rule.kind} needs a judge. Add one to the spec, as in \`judge: {agent: openai, agentConfig: {model: gpt-6-luna}}\`.`,
      );
    }
  }

  #checkServices(contract: Contract): void {
    const { root, reader } = this.#setting;
    const services = root.entries.get('services');
    const known = services?.kind === 'map' ? [...services.entries.keys()] : [];
    for (const { rule, ...place } of listAssertions(contract)) {
      const { service: name, when } = definitionOf(rule).service?.(rule) ?? {};
      if (name === undefined) continue;
      const node = services && childOf(services, name);
      const problem = node && when && whyNeverFits(when, childOf(node, 'mcp') !== undefined);
      if (problem) reader.problems.add(place, `${rule.kind}: when: ${problem}.`);
      if (node) continue;
      const declared =
        known.length === 0
          ? 'Declare it under `services`'
          : `The spec declares ${known.join(', ')}`;
      reader.problems.add(place, `${rule.kind}: there is no service "${name}". ${declared}.`);
    }
  }

  #checkUnique({ name, id }: Contract, node: MapNode): void {
    const { problems } = this.#setting.reader;
    const refuse = (key: string, message: string): void =>
      problems.add({ ...placeOf(childOf(node, key) ?? node), row: node.row }, message);
    const [nameKey, idKey] = [name.normalize('NFC'), foldText(id)];
    const [sameName, sameId] = [this.#names.get(nameKey), this.#ids.get(idKey)];

    if (sameName !== undefined) {
      const advice =
        node.row === undefined
          ? 'Rename one.'
          : 'Remove the repeated row, or put a {{column}} that differs in the name.';
      refuse('name', `the name "${name}" is already used at ${sameName}. ${advice}`);
    } else if (sameId !== undefined) {
      refuse(
        'id',
        `the id "${id}" is already used at ${sameId}; on some disks letter case does not count. Give one of them another id.`,
      );
    }
    const where = node.row ?? `${node.file}:${node.line}`;
    this.#names.set(nameKey, sameName ?? where);
    this.#ids.set(idKey, sameId ?? where);
  }

  #makeRoom(count: number, at: Place): void {
    if (this.contracts.length + count <= MAX_CONTRACTS) return;
    const message = `the suite is over the limit of ${formatCount(MAX_CONTRACTS)} contracts. Split it into several specs.`;
    throw new InputError({ ...placeOf(at), message });
  }
}
