import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { load } from 'js-yaml';

interface Build {
  root: string;
  dist: string;
}

const LIBRARIES = ['index', 'vitest', 'jest'];

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

/** Names may be added, and none may go. */
export function assertKept(what: string, released: string[], present: string[]) {
  assert.notEqual(released.length, 0, `no ${what} were found in the release`);
  const gone = released.filter((name) => !present.includes(name));
  assert.deepEqual(gone, [], `released ${what} are gone: ${gone.join(', ')}`);
}

async function exportsOf({ root, dist }: Build) {
  const names = Object.keys(JSON.parse(read(root, 'package.json')).exports);
  for (const library of LIBRARIES) {
    for (const file of [`${library}.js`, `${library}.mjs`]) {
      const loaded = await import(pathToFileURL(join(dist, file)).href);
      names.push(...Object.entries(loaded).map(([key, value]) => `${file} ${typeof value} ${key}`));
    }
  }
  return names;
}

const typesOf = ({ dist }: Build) =>
  LIBRARIES.flatMap((library) => {
    const text = read(dist, `types/${library}.d.ts`);
    const listed = [...text.matchAll(/^export (?:type )?\{([^}]*)}/gm)].flatMap(
      ([, list]) => list.match(/\w+(?=\s*(?:,|$))/g) ?? [],
    );
    const declared = text.match(/(?<=^export (?:declare )?\w+ )\w+/gm) ?? [];
    return [...listed, ...declared].map((name) => `${library} ${name}`);
  });

/** Each command and its flags, as the help lists them. */
async function flagsOf(build: Build, command: string[] = []): Promise<string[]> {
  const cli = join(build.dist, 'cli.js');
  const { stdout } = await execa(process.execPath, [cli, ...command, '--help']);
  const flags = stdout.match(/(?<=^ {2}(?:-\w, )?)--?[\w-]+/gm) ?? [];
  const lists = stdout.includes('[command]') ? stdout.split(/^(?:Exit codes|Examples?):/m)[0] : '';
  const below = (lists.match(/(?<=^ {2})[a-z][a-z-]*/gm) ?? [])
    .filter((name) => name !== 'help')
    .map((name) => flagsOf(build, [...command, name]));
  return [
    ...flags.map((flag) => [...command, flag].join(' ')),
    ...(await Promise.all(below)).flat(),
  ];
}

function actionNamesOf({ root }: Build) {
  const { inputs, outputs }: any = load(read(root, 'action.yml'));
  return [
    ...Object.keys(inputs).map((name) => `input ${name}`),
    ...Object.keys(outputs).map((name) => `output ${name}`),
  ];
}

export async function checkInterface(released: Build, present: Build) {
  for (const [what, namesOf] of [
    ['exports', exportsOf],
    ['declared names', typesOf],
    ['CLI flags', flagsOf],
    ['Action inputs and outputs', actionNamesOf],
  ] as const) {
    const names = await namesOf(released);
    assertKept(what, names, await namesOf(present));
    console.log(`all ${names.length} released ${what} are still there`);
  }
}
