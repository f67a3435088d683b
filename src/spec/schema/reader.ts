import * as z from 'zod';
import { lookUp } from '../../base/collections.ts';
import { clip } from '../../base/format.ts';
import { nearestName } from '../../base/nearest-name.ts';
import { hints } from '../../base/value-schemas.ts';
import { Problems } from '../problems.ts';
import { childOf, type MapNode, type SpecNode } from '../yaml/node.ts';
import { valueOf } from '../yaml/node-value.ts';
import {
  childSchema,
  collectionForm,
  expectationOf,
  isFreeKey,
  isRequired,
  refusesOtherKeys,
  rulesAcrossKeys,
  type Schema,
} from './schema-shape.ts';

/** Blanks zod's own wording, so that any message left was written for users. */
const OWN_WORDS = { error: () => '', jitless: true };

const SECRET_LENGTH = 16;

/** Reads nodes by their zod schemas, and explains each problem at its own line. */
export class Reader {
  readonly problems = new Problems();
  /** The absolute paths of the files of cases that were read. */
  readonly caseFiles = new Set<string>();
  /** By schema, then by a scalar's value or a collection's content, which aliases and rows share. */
  readonly #accepted = new Map<Schema, Map<unknown, unknown>>();
  /** A wrong scalar is explained wherever it stands, but a shared collection only once. */
  readonly #refused = new Map<unknown, Schema>();

  /** Undefined when the node is wrong. `label` names it in errors. */
  read<S extends Schema>(node: SpecNode, schema: S, label: string): z.output<S> | undefined {
    const accepted = lookUp(this.#accepted, schema, () => new Map());
    const isScalar = node.kind === 'scalar';
    const key = isScalar ? valueOf(node, schema) : node.kind === 'list' ? node.items : node.entries;
    if (accepted.has(key)) return accepted.get(key) as z.output<S>;
    if (this.#refused.get(key) === schema) return undefined;

    const result = z.safeParse(schema, isScalar ? key : valueOf(node, schema), OWN_WORDS);
    if (result.success) accepted.set(key, result.data);
    else {
      this.#explain(node, schema, label, result.error.issues);
      if (!isScalar) this.#refused.set(key, schema);
    }
    return result.data;
  }

  /**
   * Reads a mapping key by key, so that one wrong key hides no other. `nested` keys are left to
   * the caller, and so is asking for missing ones. `values` holds the valid ones.
   */
  fields<S extends z.ZodObject>(
    node: MapNode,
    schema: S,
    { prefix = '', nested = [] }: { prefix?: string; nested?: readonly string[] } = {},
  ): { values: Partial<z.output<S>>; valid: boolean } {
    const values: Record<string, unknown> = {};
    let valid = true;
    node.entries.forEach((child, key) => {
      const field = childSchema(schema, key);
      if (!field) valid = this.#allowsOtherKey(schema, key, child, prefix) && valid;
      else if (!nested.includes(key)) {
        const value = this.read(child, field, prefix + key);
        if (value === undefined) valid = false;
        else values[key] = value;
      }
    });
    return { values: values as Partial<z.output<S>>, valid };
  }

  /** False, with a problem for each, when keys are missing. */
  hasRequired(node: MapNode, schema: z.ZodObject, prefix = ''): boolean {
    const missing = Object.entries<Schema>(schema.shape).filter(
      ([key, field]) => isRequired(field) && !isWritten(node, schema, key),
    );
    for (const [key, field] of missing) {
      this.problems.add(node, `${prefix}${key} is missing; expected ${expectationOf(field)}.`);
    }
    return missing.length === 0;
  }

  /** Applies an object's rules across keys, without reading each key again. */
  crossCheck(node: MapNode, schema: z.ZodObject, value: unknown, label: string): void {
    const rules = rulesAcrossKeys(schema);
    if (!rules) return;
    const result = z.safeParse(rules, value, OWN_WORDS);
    if (!result.success) this.#explain(node, rules, label, result.error.issues);
  }

  mismatch(node: SpecNode, label: string, wanted: Schema | string): void {
    const expected = typeof wanted === 'string' ? wanted : expectationOf(wanted);
    this.problems.add(node, `${label} is ${describeNode(node, label)}; expected ${expected}.`);
  }

  #explain(node: SpecNode, schema: Schema, label: string, issues: z.core.$ZodIssue[]): void {
    if (!this.#partsAreValid(node, schema, label)) return;
    const written = issues.flatMap(withAlternatives).filter(({ message }) => message !== '');
    if (written.length === 0) this.mismatch(node, label, schema);
    for (const { path, message } of written) {
      const at = path.reduce((parent: SpecNode, key) => childOf(parent, key) ?? parent, node);
      const sentence = message.endsWith('.') ? message : `${message}.`;
      this.problems.add(at, `${[label, ...path.map(String)].join('.')}: ${sentence}`);
    }
  }

  #partsAreValid(node: SpecNode, schema: Schema, label: string): boolean {
    const form = collectionForm(node, schema);
    if (!form || node.kind === 'scalar') return true;
    if (node.kind === 'map' && form instanceof z.ZodObject) {
      const prefix = `${label}.`;
      const { valid } = this.fields(node, form, { prefix });
      return this.hasRequired(node, form, prefix) && valid;
    }
    const item = childSchema(form, '');
    const parts =
      node.kind === 'list'
        ? node.items.map((child, at) => [`[${at}]`, child] as const)
        : [...node.entries].map(([key, child]) => [`.${key}`, child] as const);
    return parts
      .map(([step, child]) => !item || this.read(child, item, label + step) !== undefined)
      .every(Boolean);
  }

  #allowsOtherKey(schema: z.ZodObject, key: string, at: SpecNode, prefix: string): boolean {
    if (isFreeKey(schema, key) || !refusesOtherKeys(schema)) return true;
    const known = Object.keys(schema.shape);
    const nearest = nearestName(key, known);
    const advice =
      hints.get(schema)?.misplaced?.(key) ??
      (nearest === undefined ? `Known keys: ${known.join(', ')}.` : `Did you mean "${nearest}"?`);
    const where = prefix === '' ? '' : ` in ${prefix.slice(0, -1)}`;
    this.problems.add(at, `unknown key "${clip(key, 60)}"${where}. ${advice}`);
    return false;
  }
}

/** Whether a key is there, even if misspelt: a misspelt key is not reported as missing too. */
export function isWritten(node: MapNode, schema: z.ZodObject, key: string): boolean {
  if (node.entries.has(key)) return true;
  const known = Object.keys(schema.shape);
  return [...node.entries.keys()].some(
    (written) => !known.includes(written) && nearestName(written, known) === key,
  );
}

function withAlternatives(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  return [issue, ...issue.errors.flat().flatMap(withAlternatives)];
}

function describeNode(node: SpecNode, label: string): string {
  if (node.kind === 'list') return node.items.length === 0 ? 'an empty list' : 'a list';
  if (node.kind === 'map') return node.entries.size === 0 ? 'an empty mapping' : 'a mapping';
  if (node.text.trim() === '') return 'empty';
  if (typeof node.value !== 'string') return node.text;
  // It may be a secret, and nothing has had the chance to redact it yet.
  if (label.includes('agentConfig') && node.text.length >= SECRET_LENGTH) return 'text';
  const shown = JSON.stringify(clip(node.text, 60));
  const isQuoted = !node.untyped && /^(\d+(\.\d+)?|true|false)$/.test(node.text);
  return isQuoted ? `the quoted text ${shown}` : shown;
}
