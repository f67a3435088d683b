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
  let heading = '';
  return tokensOf(page).flatMap(({ type, info, content, map }, at, all) => {
    if (type === 'heading_open') heading = all[at + 1].content;
    if (type !== 'fence') return [];
    return { language: info, code: content, heading, place: `${page}:${map![0] + 1}` };
  });
}

export const blocksUnder = (page: string, ...headings: string[]) =>
  blocksOf(page).filter(({ heading }) => headings.includes(heading));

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

/** Does as a reader does: saves each file, edits the spec by each diff, and runs each command. */
export async function follow(
  project: Project,
  blocks: ReturnType<typeof blocksOf>,
  setting: { files?: Record<string, string>; env: Record<string, string>; calls(): number },
) {
  const steps: { exitCode?: number; calls: number; output: string }[] = [];
  for (const { language, code } of blocks) {
    const file = setting.files?.[language];
    if (file) project.write(file, code);
    if (language === 'diff') {
      const without = (mark: string) =>
        code
          .trimEnd()
          .split('\n')
          .filter((line) => !line.startsWith(mark))
          .map((line) => line.slice(1))
          .join('\n');
      project.edit('agent-spec.yaml', without('+'), without('-'));
    }
    for (const line of language === 'sh' ? commandsIn(code) : []) {
      const before = setting.calls();
      const { exitCode, all } = await runCommand(project, line, setting.env);
      steps.push({ exitCode, calls: setting.calls() - before, output: all });
    }
  }
  return steps;
}
