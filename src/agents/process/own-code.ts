// A variable that agent-spec sets would win over the address in `getenv("OLLAMA_HOST", "http://gpu")`,
// and no call shows that it did. So the program's own files are read before any is set.
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { lookUp } from '../../base/collections.ts';
import { displayPath, MIB } from '../../base/files.ts';
import { unlessUnreadable, variablesInEnvFiles } from '../../redaction/variable-secrets.ts';
import type { Environment } from '../../types/environment.ts';

const EXTENSIONS = 'py,js,mjs,cjs,ts,mts,cts,tsx,sh,rb,go,rs,java,kt,cs,php'.split(',');
const NOT_OWN = ['**/{node_modules,site-packages,venv,vendor,target,test,tests}/**', '**/*.test.*'];
const COMMENT = /^[ \t]*(?:#|\/\/).*/gm;
const DEPTH = 6;

export interface OwnCode {
  /** Those of the `.env` files that it may load. */
  variables: Environment;
  /** The first source file that matches. */
  find(pattern: RegExp): string | undefined;
}

/** What lies in and below `cwd`, and the folder of the script that the command's `words` name. */
export function readOwnCode(words: string[], cwd: string): OwnCode {
  const isSource = (path: string): boolean => EXTENSIONS.some((end) => path.endsWith(`.${end}`));
  const script = words.findLast(isSource);
  const roots = new Set([cwd, script ? dirname(resolve(cwd, script)) : cwd]);
  const patterns = [`**/*.{${EXTENSIONS.join()},env}`, '**/.env', '**/.env.*'];
  const options = { ignore: NOT_OWN, deep: DEPTH, absolute: true, followSymbolicLinks: false };
  const paths = [...new Set([...roots].flatMap((cwd) => globSync(patterns, { ...options, cwd })))];
  const sources = paths
    .filter(isSource)
    .flatMap((path) =>
      unlessUnreadable(() =>
        statSync(path).size > MIB
          ? []
          : [{ path, text: readFileSync(path, 'utf8').replace(COMMENT, '') }],
      ),
    );
  const folders = new Set([...roots, ...paths.filter((path) => !isSource(path)).map(dirname)]);
  const files = [...folders].flatMap(variablesInEnvFiles);
  // Each contract asks the same questions.
  const matches = new Map<string, typeof sources>();
  return {
    variables: Object.assign({}, ...files.reverse()) as Environment,
    find(pattern) {
      const [found] = lookUp(matches, String(pattern), () =>
        sources.filter(({ text }) => pattern.test(text)),
      );
      return found && displayPath(found.path, cwd);
    },
  };
}
