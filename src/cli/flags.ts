import type { Command } from 'commander';
import { parseConcurrency } from '../engine/options.ts';
import type { BaselineOptions } from '../engine/results/conclude.ts';
import { DEFAULT_CONFIG } from '../recording/store/state-layout.ts';
import { plainText } from '../report/plain-text.ts';
import type { Mode, Shard } from '../types/report.ts';

export interface SuiteFlags {
  config: string;
  agent?: string;
  model?: string;
  dir?: string;
}

export interface VerdictFlags {
  update?: boolean;
  acceptDrop?: boolean;
  regression: boolean;
  failOnDrift?: boolean;
  dir?: string;
  json?: string;
  junit?: string;
  html?: string;
  markdown?: string;
}

export interface TestFlags extends SuiteFlags, VerdictFlags {
  filter?: string[];
  tag?: string[];
  mode?: Mode;
  concurrency?: number;
  shard?: Shard;
  resolve?: boolean;
  sample?: number;
  trial?: number;
  show?: boolean;
  watch?: boolean;
  /** The file in which `--watch` hands a run to its child. */
  watchPlan?: string;
  first?: string[];
}

export const DIR_FLAG = [
  '--dir <dir>',
  'where cassettes and baselines live (default: .agentspec beside the spec)',
] as const;

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export const TAG_FLAG = [
  '--tag <tag>',
  'only contracts with this tag; may be repeated',
  repeated,
] as const;

export const CONCURRENCY_FLAG = [
  '--concurrency <n>',
  "trials at once (default: the spec's, or 8)",
  (text: string) => parseConcurrency(text, '--concurrency'),
] as const;

export const FILTER_FLAG = [
  '--filter <text>',
  'only contracts whose name holds this text, in any case; may be repeated',
  repeated,
] as const;

/** The flags that say which spec, and whose recordings. */
export function withSuiteFlags(command: Command): Command {
  return command
    .option('-c, --config <file>', 'the spec', DEFAULT_CONFIG)
    .option('--agent <name>', "another agent than the spec's, such as mock")
    .option('--model <name>', "another model than the spec's")
    .option(...DIR_FLAG);
}

/** The flags that `test` and `merge` share. */
export function withVerdictFlags(command: Command): Command {
  return command
    .optionsGroup('Baseline:')
    .option('--update', 'accept this run: passing contracts become the baseline')
    .option('--accept-drop', 'with --update and gate: baseline, accept a lower pass rate too')
    .option('--no-regression', 'do not compare with the baseline')
    .option('--fail-on-drift', 'fail on high drift, even if every contract passes')
    .optionsGroup('Reports:')
    .option('--json <file>', 'write the full report as JSON')
    .option('--junit <file>', 'write JUnit XML')
    .option('--html <file>', 'write one self-contained page')
    .option('--markdown <file>', 'write Markdown, as in a pull request comment');
}

export function baselineOptions(flags: VerdictFlags): BaselineOptions {
  const { update, acceptDrop, regression, failOnDrift, dir } = flags;
  return { update, acceptDrop, noRegression: !regression, failOnDrift, dir };
}

/** A flag that keeps one value takes the last, and says so. */
export function warnOfRepeatedFlags(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    let earlier: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      const collects = Array.isArray(command.getOptionValue(option.attributeName()));
      if (earlier !== undefined && earlier !== value && !collects) {
        const warning = `Warning: ${option.long} takes one value, so "${value}" replaces "${earlier}".`;
        process.stderr.write(`${plainText(warning)}\n`);
      }
      earlier = value;
    });
  }
  command.commands.forEach(warnOfRepeatedFlags);
}
