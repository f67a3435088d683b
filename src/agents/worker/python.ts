import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import type { CommandLine } from '../config-schemas.ts';

export interface PythonFunction {
  file: string;
  name: string;
}

/** Undefined unless `text` is such as `./graph.py` or `./graph.py:chat`. */
export function pythonFunction(text: string): PythonFunction | undefined {
  const [, file, name = 'run'] = /^(.+\.py)(?::([^:/\\]+))?$/.exec(text) ?? [];
  return file === undefined ? undefined : { file, name };
}

/** The command that serves a function as a worker. `dir` is the spec's folder. */
export function runnerCommand(
  role: 'agent' | 'check',
  { file, name }: PythonFunction,
  dir: string,
  python: CommandLine = 'python3',
): string[] {
  const path = resolve(dir, file);
  if (!existsSync(path)) {
    const message = 'no such file. Paths are relative to the spec file.';
    throw new InputError({ file: displayPath(path), message });
  }
  const interpreter = typeof python === 'string' ? python.trim().split(/\s+/) : python.map(String);
  return [...interpreter, join(import.meta.dirname, 'runner.py'), role, path, name];
}
