import { sum } from '../base/collections.ts';
import { InputError } from '../base/errors.ts';
import { MIB } from '../base/files.ts';
import { plural } from '../base/format.ts';
import { MAX_FILE_BYTES } from '../spec/limits.ts';
import { parseContract } from '../spec/parse-contract.ts';
import { Problems } from '../spec/problems.ts';
import { valueOf } from '../spec/yaml/node-value.ts';
import { parseYaml } from '../spec/yaml/parse-yaml.ts';
import type { Pattern } from '../types/contract.ts';
import type { ContractInput } from '../types/contract-input.ts';
import type { Environment } from '../types/environment.ts';
import { type Candidate, Candidates, inOrderOfCoverage, pathOf } from './contracts/candidates.ts';
import { nameOf, writeContract } from './contracts/write-contract.ts';
import { comment, indented } from './contracts/yaml-text.ts';
import { LeftOut } from './left-out.ts';
import { readTraces } from './read-traces.ts';
import { createMask, describeMasks } from './redact.ts';

/** The rest of a file's limit is left for its heading, and for edits. */
const MAX_CONTRACT_BYTES = MAX_FILE_BYTES - MIB;
const HEADING = [
  'Imported from traces. They show what the agent did, which may not be what it should do: read',
  'each contract, and add what its answer must say. Names and street addresses are not redacted.',
];

export interface ImportOptions {
  /** The most contracts. */
  max: number;
  redact: readonly Pattern[];
  env: Environment;
  /** Those of the suite that is to include the file. */
  takenNames: readonly string[];
}

export interface Imported {
  yaml: string;
  contracts: number;
  /** For a person: what was read, picked, redacted and left out. */
  summary: string[];
}

export function importTraces(files: readonly string[], options: ImportOptions): Imported {
  const mask = createMask(options.redact, options.env);
  const candidates = new Candidates();
  const leftOut = new LeftOut();
  let traces = 0;
  for (const finding of readTraces(files)) {
    const source = { ...finding.source, id: finding.source.id && mask(finding.source.id) };
    if (finding.kind !== 'unread') traces++;
    if (finding.kind === 'trace') candidates.add(mask(finding.trace), source);
    else if (finding.kind === 'error') leftOut.addError(source, mask(finding.reason));
    else leftOut.add(finding.kind === 'unread' ? 'Not read' : 'Left out', source, finding.reason);
  }

  const { all, passedOver } = candidates;
  const picked = pick(all, options, leftOut);
  const paths = (some: readonly Candidate[]): number => new Set(some.map(pathOf)).size;
  const repeats = sum(all, ({ count }) => count - 1);
  const masks = describeMasks(picked.map(({ masked }) => masked).join('\n'));
  const summary = [
    `Read ${plural(traces, 'trace')}.`,
    repeats > 0 && `Merged ${plural(repeats, 'repeat')}.`,
    picked.length === options.max &&
      all.length > picked.length &&
      `Picked ${plural(picked.length, 'input')} of ${plural(all.length, 'different one')}, to cover ${paths(picked.map(({ candidate }) => candidate))} of ${plural(paths(all), 'tool path')}. Raise --max for more.`,
    passedOver > 0 &&
      `To save memory, passed over ${plural(passedOver, 'later trace')} that showed no new tool.`,
    masks && `Redacted ${masks}.`,
  ];
  const head = [...HEADING, ...leftOut.errorLines].map(comment);
  return {
    yaml: `${head.join('\n')}\ncontracts:\n${picked.map(({ text }) => text).join('\n')}`,
    contracts: picked.length,
    summary: [
      ...summary.flatMap((line) => line || []),
      ...leftOut.errorLines,
      ...leftOut.reasonLines,
    ],
  };
}

interface Picked {
  candidate: Candidate;
  text: string;
  masked: string;
}

function pick(
  candidates: readonly Candidate[],
  { max, takenNames }: ImportOptions,
  leftOut: LeftOut,
): Picked[] {
  const picked: Picked[] = [];
  const taken = new Set(takenNames.map((name) => name.normalize('NFC')));
  let room = MAX_CONTRACT_BYTES;
  for (const candidate of inOrderOfCoverage(candidates)) {
    if (picked.length === max) break;
    const name = nameOf(candidate, taken);
    const { lines, masked } = writeContract(candidate, name);
    const text = `${indented(lines).join('\n')}\n`;
    const bytes = Buffer.byteLength(text) + 1;
    const problem =
      bytes > room
        ? `it would take the file over the limit of ${MAX_FILE_BYTES / MIB} MiB`
        : whyNotLoaded(text);
    if (problem) leftOut.add('Left out', candidate.source, problem);
    else {
      picked.push({ candidate, text, masked });
      taken.add(name);
      room -= bytes;
    }
  }
  return picked;
}

/** Reads the contract back as a spec would be read. */
function whyNotLoaded(text: string): string | undefined {
  const problems = new Problems();
  try {
    const list = parseYaml(text, { file: '', line: 1 }, problems);
    const [contract] = (list && valueOf(list)) as unknown as [ContractInput];
    parseContract(contract);
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    problems.absorb(thrown);
  }
  const [problem] = problems.isEmpty ? [] : problems.toError().problems;
  return problem && `its contract would not load (${problem.message.replace(/\. .*|\.$/, '')})`;
}
