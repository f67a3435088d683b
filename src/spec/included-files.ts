import { resolve } from 'node:path';
import type { Problems } from './problems.ts';
import { childrenOf, type SpecNode } from './yaml/node.ts';

/** The absolute paths that `include` names, each once, in an order that is the same on every disk. */
export async function findIncluded(
  include: SpecNode,
  dir: string,
  specPath: string,
  problems: Problems,
): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const globs = [include, ...childrenOf(include)].filter((node) => node.kind === 'scalar');
  const isExclusion = (pattern: string): boolean => /^!(?!\()/.test(pattern);
  const exclusions = globs.map(({ text }) => text).filter(isExclusion);

  const found = new Set<string>();
  for (const node of globs.filter(({ text }) => !isExclusion(text))) {
    const matches = await glob([node.text, ...exclusions], {
      cwd: dir,
      expandDirectories: false,
      ignore: node.text.includes('node_modules') ? [] : ['**/node_modules/**'],
    });
    const paths = matches
      .sort()
      .map((match) => resolve(dir, match))
      .filter((path) => path !== specPath);
    if (paths.length === 0) {
      problems.add(
        node,
        `include "${node.text}" matches no file. Globs are relative to the spec file, and use forward slashes.`,
      );
    }
    for (const path of paths) found.add(path);
  }
  return [...found];
}
