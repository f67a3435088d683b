import { getInput } from '@actions/core';
import { InputError } from '../base/errors.ts';
import {
  parseConcurrency,
  parseMode,
  parsePositiveInteger,
  parseShard,
} from '../engine/options.ts';
import { DEFAULT_CONFIG } from '../recording/store/state-layout.ts';

/** action.yml describes each. */
export type Inputs = ReturnType<typeof parseInputs>;

type Parser<T> = (text: string, label: string) => T;

/** Throws one InputError with every problem. */
export function readInputs(): Inputs {
  const problems: string[] = [];
  const inputs = parseInputs(problems);
  if (inputs.merge && inputs.shard) {
    problems.push(
      'The inputs merge and shard are both set. Merge in a job that follows the shards.',
    );
  }
  if (inputs.noRegression && (inputs.requireBaseline || inputs.failOnDrift)) {
    const other = inputs.requireBaseline ? 'require-baseline' : 'fail-on-drift';
    problems.push(
      `The input no-regression turns off the comparison that ${other} needs. Drop one.`,
    );
  }
  if (inputs.acceptDrop && !inputs.updateBaseline && !inputs.shard) {
    problems.push(
      'The input accept-drop lowers the baseline, so it needs update-baseline. Set both.',
    );
  }
  if (problems.length > 0) throw new InputError(problems.map((message) => ({ message })));
  return inputs;
}

function parseInputs(problems: string[]) {
  const read = <T>(name: string, parse: Parser<T>): T | undefined => {
    try {
      return getInput(name) === '' ? undefined : parse(getInput(name), `The input ${name}`);
    } catch (thrown) {
      if (!(thrown instanceof InputError)) throw thrown;
      problems.push(thrown.message);
      return undefined;
    }
  };
  const text = (name: string): string | undefined => getInput(name) || undefined;
  const flag = (name: string): boolean => read(name, oneOf('true', 'false')) === 'true';

  return {
    config: text('config') ?? DEFAULT_CONFIG,
    workingDirectory: text('working-directory') ?? '.',
    filter: text('filter'),
    tag: text('tag'),
    agent: text('agent'),
    model: text('model'),
    mode: read('mode', parseMode),
    concurrency: read('concurrency', parseConcurrency),
    shard: read('shard', parseShard),
    merge: flag('merge'),
    noRegression: flag('no-regression'),
    failOnDrift: flag('fail-on-drift'),
    requireBaseline: flag('require-baseline'),
    updateBaseline: flag('update-baseline'),
    acceptDrop: flag('accept-drop'),
    bisect: flag('bisect'),
    storage: read('storage', oneOf('git', 'cache')) ?? 'git',
    commitMode: read('commit-mode', oneOf('push', 'pull-request')) ?? 'push',
    commentOnPr: flag('comment-on-pr'),
    allowStale: read('allow-stale', oneOf('never', 'forks', 'always')) ?? 'never',
    artifactName: read('artifact-name', parseArtifactName),
    retentionDays: read('retention-days', parsePositiveInteger) ?? 30,
    token: getInput('github-token'),
    /** As JSON. */
    matrix: getInput('matrix'),
  };
}

function oneOf<const T extends string>(...choices: T[]): Parser<T> {
  return (text, label) => {
    const choice = choices.find((known) => known === text.toLowerCase());
    if (choice) return choice;
    const expected = `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`;
    throw new InputError(`${label} is "${text}"; expected ${expected}`);
  };
}

function parseArtifactName(text: string, label: string): string {
  if (!/["*/:<>?\\|\r\n]/.test(text)) return text;
  throw new InputError(`${label} is "${text}"; expected one line without " * / : < > ? \\ or |`);
}
