import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import MarkdownIt from 'markdown-it';
import { entry, type Project, ROOT } from '../support/project.ts';

export const PAGES = ['README.md', ...globSync('docs/*.md', { cwd: ROOT }).sort()];

export const tokensOf = (page: string) =>
  new MarkdownIt().parse(readFileSync(join(ROOT, page), 'utf8'), {});

/** A page's code blocks, in order. */
export function blocksOf(page: string) {
  return tokensOf(page)
    .filter(({ type }) => type === 'fence')
    .map(({ info, content, map }) => ({
      language: info,
      code: content,
      place: `${page}:${map![0] + 1}`,
    }));
}

export const isWorkflow = (yaml: string) => /^(on|jobs):/m.test(yaml);

const OUR_CLI =
  /(?<=^(?:\w+=\S+ )*)(npx --allow-git=root github:org\/agent-spec|(node_modules\/\.bin\/)?agentspec)(?= )/;

/** The lines of a shell block that call the CLI. */
export const commandsIn = (code: string) => code.split('\n').filter((line) => OUR_CLI.test(line));

/** Runs such a line as it is written, with this checkout's CLI. */
export function runCommand(project: Project, line: string, env: Record<string, string> = {}) {
  return execa(line.replace(OUR_CLI, '"$NODE" "$CLI"'), {
    shell: 'sh',
    cwd: project.dir,
    env: { ...env, NODE: process.execPath, CLI: entry('cli') },
    reject: false,
    all: true,
  });
}
