import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { load } from 'js-yaml';
import { entry, ROOT } from '../../support/project.ts';

export const ACTION: any = load(readFileSync(join(ROOT, 'action.yml'), 'utf8'));

export type Inputs = Record<string, string | number | boolean>;

/** Runs one step as a runner does: defaults from action.yml, command files, and commands read from the log. */
export async function runStep(
  inputs: Inputs,
  env: Record<string, string>,
  onStart?: (kill: (signal: NodeJS.Signals) => void) => void,
) {
  const dir = mkdtempSync(join(env.RUNNER_TEMP, 'step-'));
  const files = Object.fromEntries(
    ['OUTPUT', 'ENV', 'PATH', 'STATE', 'STEP_SUMMARY'].map((name) => [
      `GITHUB_${name}`,
      join(dir, name),
    ]),
  );
  for (const path of Object.values(files)) writeFileSync(path, '');
  for (const name of Object.keys(inputs)) {
    if (!(name in ACTION.inputs)) throw new Error(`action.yml has no input ${name}`);
  }
  const given = Object.entries<any>(ACTION.inputs).map(([name, input]) => [
    `INPUT_${name.toUpperCase()}`,
    String(inputs[name] ?? input.default ?? ''),
  ]);

  const step = execa(process.execPath, [entry('action')], {
    cwd: env.GITHUB_WORKSPACE,
    env: { ...Object.fromEntries(given), ...files, ...env },
    reject: false,
    stdin: 'ignore',
  });
  onStart?.((signal) => step.kill(signal));
  const { exitCode, stdout, stderr } = await step;

  const written = readFileSync(files.GITHUB_OUTPUT, 'utf8').matchAll(/^(.+)<<(.+)\n([^]*?)\n\2$/gm);
  const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
  const commands = [...readCommands(stdout), ...readCommands(stderr)];
  const named = (name: string) => commands.filter((command) => command.name === name);
  return {
    exitCode,
    log: `${stdout}\n${stderr}`,
    outputs,
    commands,
    errors: named('error'),
    warnings: named('warning').map(({ message }) => message),
    summary: readFileSync(files.GITHUB_STEP_SUMMARY, 'utf8'),
    report: outputs['report-path']
      ? JSON.parse(readFileSync(outputs['report-path'], 'utf8'))
      : null,
  };
}

function readCommands(log: string) {
  const commands: { name: string; message: string; [property: string]: string }[] = [];
  let resume: string | null = null;
  for (const line of log.split(/\r\n|\r|\n/)) {
    const match =
      /^\s*::([^\s:]+) ?(.*?)::(.*)/.exec(line) ?? /##\[([^\s\]]+) ?(.*?)](.*)/.exec(line);
    if (!match) continue;
    const [, name, properties, message] = match;
    if (resume !== null) resume = name === resume ? null : resume;
    else if (name === 'stop-commands') resume = message;
    else {
      const pairs = properties
        .split(',')
        .filter(Boolean)
        .map((pair) => pair.split(/=(.*)/));
      const decoded = [...pairs, ['message', message]].map(([key, value]) => [
        key,
        unescape(value),
      ]);
      commands.push({ ...Object.fromEntries(decoded), name });
    }
  }
  return commands;
}

const unescape = (text: string) => text.replace(/%(0A|0D|3A|2C|25)/g, decodeURIComponent);
