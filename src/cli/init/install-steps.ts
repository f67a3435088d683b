import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Language } from './spec-needs.ts';
import { scalar } from './starter-workflow.ts';

const SETUP: Record<Language, string[]> = {
  node: [
    '- uses: actions/setup-node@v5',
    '  with: { node-version: 24, package-manager-cache: false }',
  ],
  python: ['- uses: actions/setup-python@v6', "  with: { python-version: '3.13' }"],
  go: ['- uses: actions/setup-go@v6', '  with: { go-version: stable }'],
};

/** The agent is started by a later step, as plain `python`. */
const USE_VENV = 'echo "$PWD/.venv/bin" >> "$GITHUB_PATH"';

type Installers = Record<Language, Record<string, string>>;

/** The command for each file. A workspace's lock lies above its packages' manifests, and comes first. */
const BY_LOCK: Installers = {
  node: {
    'pnpm-lock.yaml': 'corepack enable && pnpm install --frozen-lockfile',
    'yarn.lock': 'corepack enable && yarn install --frozen-lockfile',
    'bun.lock': 'npm install --global bun && bun install --frozen-lockfile',
    'package-lock.json': 'npm ci',
  },
  python: {
    'uv.lock': `pipx install uv && uv sync --locked --all-packages && ${USE_VENV}`,
    'poetry.lock': `pipx install poetry && python -m venv .venv && poetry install && ${USE_VENV}`,
    'requirements.txt': 'pip install -r requirements.txt',
  },
  go: { 'go.mod': 'go mod download' },
};
const BY_MANIFEST: Installers = {
  node: { 'package.json': 'npm install' },
  python: { 'pyproject.toml': 'pip install .' },
  go: {},
};

/** A workflow's lines that install the dependencies of the code in `folder`. */
export function installSteps(root: string, folder: string, languages: Language[]): string[] {
  const steps = [...new Set(languages)].flatMap((language) => {
    const found =
      nearest(root, folder || '.', BY_LOCK[language]) ??
      nearest(root, folder || '.', BY_MANIFEST[language]);
    if (!found) return [];
    const where = found.folder === '.' ? [] : [`  working-directory: ${scalar(found.folder)}`];
    return [...SETUP[language], `- run: ${found.command}`, ...where];
  });
  const isUnknown = steps.length === 0 && languages.length > 0;
  return isUnknown ? ["# Install your agent's dependencies here."] : steps;
}

function nearest(
  root: string,
  folder: string,
  commands: Record<string, string>,
): { folder: string; command: string } | null {
  const found = Object.entries(commands).find(([file]) => existsSync(join(root, folder, file)));
  if (found) return { folder, command: found[1] };
  return folder === '.' ? null : nearest(root, posix.dirname(folder), commands);
}
