import { chmodSync, mkdtempSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { execa } from 'execa';
import { VERSION } from '../../../src/base/version.ts';
import { entry } from '../../support/project.ts';
import { git, GIT_ENV } from './git-host.ts';
import type { GitHub } from './github.ts';

const GH = `#!/bin/sh
set -e
[ "$1 $2 $4 $5 $6 $8" = "run download --repo github.localhost/acme/shop --name --dir" ]
mkdir -p "$9"
unzip -q "$ARTIFACTS/$3/$7.zip" -d "$9"
`;

export const NPX = `#!/bin/sh
[ "$1 $2" = "--allow-git=root github:org/agent-spec#v${VERSION}" ] || exit 127
shift 2
exec "$NODE" "$CLI" "$@"
`;

/** Runs a report's commands as printed, in a fresh clone and with no key. */
export async function reproduce({ home, bare, results }: GitHub, markdown: string) {
  const [, script] = /```sh\n([^]*?)\n```/.exec(markdown)!;
  const dir = basename(mkdtempSync(home.path('laptop-')));
  for (const [name, text] of Object.entries({ gh: GH, npx: NPX })) {
    home.write(`${dir}/bin/${name}`, text);
    chmodSync(home.path(`${dir}/bin/${name}`), 0o755);
  }
  for (const { runId, name, bytes } of results.artifacts) {
    home.write(`${dir}/artifacts/${runId}/${name}.zip`, bytes);
  }
  git(home.path(dir), 'clone', '--template=', `file://${bare}`, 'shop');
  const { exitCode, all } = await execa('sh', ['-ec', script], {
    cwd: home.path(`${dir}/shop`),
    env: {
      ...GIT_ENV,
      PATH: home.path(`${dir}/bin`) + delimiter + process.env.PATH,
      ARTIFACTS: home.path(`${dir}/artifacts`),
      NODE: process.execPath,
      CLI: entry('cli'),
    },
    reject: false,
    all: true,
    stdin: 'ignore',
  });
  return { exitCode, output: String(all) };
}
