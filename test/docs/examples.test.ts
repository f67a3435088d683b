import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { runSuite } from '../../src/index.ts';
import { createProject, ROOT } from '../support/project.ts';
import { blocksOf, commandsIn, isWorkflow, PAGES, runCommand, tokensOf } from './manual.ts';

const blocks = PAGES.flatMap(blocksOf);
const inLanguage = (language: string) => blocks.filter((block) => block.language === language);
/** These have tests of their own, which follow them step by step. */
const TUTORIAL = /^(README|docs\/(import|python|recipes))/;
const CONTRACT = 'contracts: [{ name: a, input: b, assertions: [must_contain_any: b] }]\n';

it.each(inLanguage('yaml').filter(({ code }) => !isWorkflow(code)))(
  'the spec at $place loads and runs',
  async (block) => {
    const has = (key: string) => new RegExp(`^${key}:`, 'm').test(block.code);
    using project = createProject({
      // Many blocks show only the keys that their section is about.
      'agent-spec.yaml': `${has('agent') ? '' : 'agent: openai\n'}${block.code}${has('contracts') ? '' : CONTRACT}`,
      'setup.ts': '',
      'seed.db': '',
    });
    const report = await runSuite({ cwd: project.dir, agent: 'mock' });
    expect(report.totals.contracts).toBeGreaterThan(0);
  },
);

it.each(
  inLanguage('sh').filter(
    ({ code, place }) => commandsIn(code).length > 0 && !TUTORIAL.test(place),
  ),
)('the commands at $place run', async ({ code }) => {
  using project = createProject();
  await project.cli(['init']);
  project.write('package.json', '{ "scripts": { "test": "node -e 0" } }');
  for (const line of commandsIn(code)) {
    const { exitCode, all } = await runCommand(project, line);
    expect(exitCode, `${line}\n${all}`).toBe(0);
  }
});

it.each(blocksOf('docs/library.md').filter(({ language }) => language === 'js'))(
  'the script at $place prints what its comments say',
  async ({ code }) => {
    using project = createProject({ 'script.mjs': code });
    await project.cli(['init']);
    mkdirSync(project.path('node_modules'));
    symlinkSync(ROOT, project.path('node_modules/agent-spec'), 'junction');
    const { stdout } = await execa(process.execPath, ['script.mjs'], {
      cwd: project.dir,
      lines: true,
    });
    expect(stdout).toEqual(
      [...code.matchAll(/^console\.log.*; \/\/ (.*)$/gm)].map(([, printed]) => printed),
    );
  },
);

it.each(PAGES)('every link in %s leads somewhere', (page) => {
  const anchorsOf = (target: string) =>
    tokensOf(target)
      .filter((_token, at, all) => all[at - 1]?.type === 'heading_open')
      .map(({ content }) =>
        content
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map(String)
    .filter((link) => {
      if (/^https?:/.test(link)) return false;
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      return (
        !existsSync(join(ROOT, target)) ||
        (anchor !== undefined && !anchorsOf(target).includes(anchor))
      );
    });
  expect(broken).toEqual([]);
});

it('never has npx look our name up on the registry, and installs as npm 12 allows', () => {
  const blocks = inLanguage('sh').map(({ code }) => code);
  const calls = blocks.flatMap((code) => code.match(/npx .*agent-?spec/g) ?? []);
  expect(new Set(calls)).toEqual(new Set(['npx --allow-git=root github:org/agent-spec']));
  const installs = blocks.filter((code) => code.includes('npm install --save-dev github:'));
  expect(installs).not.toEqual([]);
  for (const code of installs) expect(code).toMatch(/allow-git=root.* >> .npmrc.*\nnpm install/);
});

it('names the oldest Node that package.json allows', () => {
  const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
  const oldest = JSON.parse(read('package.json')).engines.node.replace('>=', '');
  for (const page of ['README.md', 'docs/cli.md'])
    expect(read(page)).toContain(`Node ${oldest} or later`);
});
