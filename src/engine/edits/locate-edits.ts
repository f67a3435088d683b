import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { displayPath, MIB } from '../../base/files.ts';
import { asText } from '../../base/json.ts';
import type { Place, Suite } from '../../types/contract.ts';
import type { Edit } from '../../types/report.ts';

const MOST_LOCATED = 200;
const MOST_LINES = 20_000;
const SEARCH_TIMEOUT_MS = 3000;
/** A shorter text is found by chance. */
const SHORTEST_SNIPPET = 10;
/** What an edit shows in place of a value that is redacted or ignored. */
export const MASK = /\[REDACTED\w*\]|<(?:date|uuid|ignored|answer)>/;
/** Source code spells these otherwise, and masks stand for what it holds. */
const BREAK = new RegExp(String.raw`[\0-\x1F"\\]|${MASK.source}`);
const STORED = ['**/.agentspec/**', '**/cassettes/*.json', '**/baseline/*.json'];

interface Line extends Place {
  text: string;
  /** The spec names its file. */
  isNamed: boolean;
}

/** Gives each edit the place where its new text stands, if that is one place. */
export function locateEdits(edits: readonly Edit[], suite: Suite, cwd: string): Edit[] {
  const snippets = edits.slice(0, MOST_LOCATED).map(snippetsOf);
  const named = namedFiles(suite, cwd);
  const tracked = searchTracked(snippets.flat(2), cwd).filter(({ file }) => !named.has(file));
  const lines = [...[...named].flatMap((file) => linesOf(file, cwd)), ...tracked];
  return edits.map((edit, at) => {
    for (const spellings of snippets[at] ?? []) {
      const found = lines.filter(({ text }) => spellings.some((each) => text.includes(each)));
      // A test or a document may quote the prompt.
      const [only, other] = found.length > 1 ? found.filter(({ isNamed }) => isNamed) : found;
      if (only && !other) return { ...edit, file: only.file, line: only.line };
      if (found.length > 0) break;
    }
    return edit;
  });
}

/** What to look for, the surest first. Each entry lists the ways in which one thing may be spelt. */
function snippetsOf({ path, now, before, after = '' }: Edit): string[][] {
  const key = /[\w$-]+$/.exec(path)?.[0];
  const assigned = (name: string | undefined, value: string): string[] =>
    name === undefined || BREAK.test(value)
      ? []
      : [`${name}: `, `${name}=`, `${name} = `, `"${name}": `].flatMap((start) =>
          ['', '"', "'"].map((quote) => start + quote + value + quote),
        );
  if (before === undefined && typeof now !== 'string') {
    if (typeof now !== 'object') return [assigned(key, String(now))];
    return now && key && path === `tools.${key}` ? [assigned('name', key)] : [];
  }
  const added = asText(now);
  const [first = '', ...further] = added.slice(0, 120).split(BREAK);
  const lead = (before ?? '').split(BREAK).at(-1) ?? '';
  const [next = '', ...later] = after.split(BREAK);
  const rest = further.length === 0 && added.length <= 120 ? next : '';
  const texts = [
    // A new line starts after the end of the one that is there.
    ...(first.trim() === '' ? further.filter((text) => text.trim()).slice(0, 1) : []),
    lead + first + rest,
    lead.slice(-16) + first + rest.slice(0, 16),
    lead.slice(-24) + first,
    first + rest.slice(0, 24),
    ...(added === '' ? later.filter((text) => text.trim()).slice(0, 1) : []),
  ];
  const long = texts.map((text) => text.trim()).filter(({ length }) => length >= SHORTEST_SNIPPET);
  const whole = assigned(key, (before ?? '') + added + after);
  return [whole, ...[...new Set(long)].map((text) => [text])];
}

function namedFiles({ file, dir, contracts }: Suite, cwd: string): Set<string> {
  const configs = new Set(contracts.map(({ agentConfig }) => agentConfig));
  const paths = [...configs]
    .flatMap(({ systemFile, toolHandlers }) => [systemFile, toolHandlers])
    .filter((path) => typeof path === 'string');
  const own = paths.map((path) => displayPath(resolve(dir, path), cwd));
  return new Set([file, ...contracts.map((contract) => contract.file), ...own]);
}

function linesOf(file: string, cwd: string): Line[] {
  try {
    const texts = readFileSync(resolve(cwd, file), 'utf8').split('\n', MOST_LINES);
    return texts.map((text, at) => ({ file, line: at + 1, text, isNamed: true }));
  } catch {
    return [];
  }
}

/** Nothing without git, or if the search was cut short: a second place may have been missed. */
function searchTracked(snippets: readonly string[], cwd: string): Line[] {
  if (snippets.length === 0) return [];
  const excluded = STORED.map((pattern) => `:(top,glob,exclude)${pattern}`);
  const options = ['-FInz', '--no-color', '--no-column', '--no-full-name', '-f', '-'];
  const { status, stdout } = spawnSync('git', ['grep', ...options, '--', ':/', ...excluded], {
    cwd,
    input: [...new Set(snippets)].join('\n'),
    encoding: 'utf8',
    timeout: SEARCH_TIMEOUT_MS,
    maxBuffer: 4 * MIB,
  });
  if (status !== 0) return [];
  return stdout.split('\n').map((row) => {
    const [file = '', line, text = ''] = row.split('\0');
    return { file, line: Number(line), text, isNamed: false };
  });
}
