import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { InputError, messageOf } from '../../base/errors.ts';
import { MIB, readText } from '../../base/files.ts';
import { npxCommand, VERSION } from '../../base/version.ts';
import { DEFAULT_CONFIG } from '../../recording/store/state-layout.ts';
import { print } from '../screen.ts';
import { isPythonProject, pythonAdvice } from './python-project.ts';

const ATTRIBUTES_FILE = '.gitattributes';
const STORED_FILES = '.agentspec/**';
const INSTALLED_CLI = 'node_modules/.bin/agentspec';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a starter spec that passes with no key')
    .option('--workflow', 'also write a GitHub workflow that fits the spec and the repository')
    .action(init);
}

async function init(flags: { workflow?: boolean }): Promise<void> {
  const { starterSpec } = await import('./starter-spec.ts');
  const forPython = isPythonProject() ? pythonAdvice() : undefined;
  const isNew = create(DEFAULT_CONFIG, starterSpec(forPython));
  foldStoredFiles();
  if (flags.workflow) {
    const { fitWorkflow } = await import('./fit-workflow.ts');
    const { file, text, advice } = await fitWorkflow();
    if (create(file, text)) print(advice);
  }
  if (isNew && forPython) print(`\n${forPython}`);
  // A bare name invites `npx agentspec`, which fetches somebody else's package of that name.
  const cli = existsSync(INSTALLED_CLI) ? INSTALLED_CLI : npxCommand(`v${VERSION}`);
  print(`\nNext, run the contracts: ${cli} test`);
}

/** GitHub folds generated files in a diff, so that a prompt edit is not lost among its recordings. */
function foldStoredFiles(): void {
  const old = readText(ATTRIBUTES_FILE, MIB) ?? '';
  if (old.includes(STORED_FILES)) return;
  const line = `${/[^\n]$/.test(old) ? '\n' : ''}${STORED_FILES} linguist-generated=true\n`;
  write(ATTRIBUTES_FILE, line, 'a');
  print(`${old ? 'Added a line to' : 'Wrote'} ${ATTRIBUTES_FILE}`);
}

/** Whether it was not there yet. */
function create(file: string, text: string): boolean {
  const isNew = !existsSync(file);
  if (isNew) write(file, text, 'wx');
  print(isNew ? `Wrote ${file}` : `Kept ${file}, which already exists`);
  return isNew;
}

function write(file: string, text: string, flag: 'a' | 'wx'): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag });
  } catch (cause) {
    throw new InputError({
      file,
      message: `could not be written (${messageOf(cause)}). Run init in a writable folder.`,
    });
  }
}
