import { mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InfrastructureError, InputError, messageOf } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { parseKeepingDigits } from '../../wire/exact-numbers.ts';
import type { AgentSetting, BuiltIn, Trial } from '../agent.ts';
import type { CommandConfig } from '../config-schemas.ts';
import { type Conversation, runTurns } from '../run-turns.ts';
import {
  MAX_OUTPUT_BYTES,
  OUTPUT_TOO_LARGE,
  parseReportedTrace,
  type ReportedTrace,
} from '../trace/reported-trace.ts';
import { Workers } from '../worker/worker-agent.ts';
import type { ProcessPlan } from './process-plan.ts';
import {
  describeCommand,
  INFRASTRUCTURE_FAILED,
  type RunningProcess,
  startProcess,
  withStderr,
} from './start-process.ts';
import { Wiring } from './wiring.ts';

export function openCommandAgent(setting: AgentSetting): BuiltIn<CommandConfig> {
  const wiring = new Wiring(setting);
  const workers = new Workers(wiring, setting);
  return {
    async prepare(config, given) {
      const { command } = config;
      if (config.persistent) {
        return workers.prepare(`the command ${describeCommand(command)}`, command, config, given);
      }
      const program = await wiring.prepare(command, config);
      return {
        exclusive: false,
        missingKeys: program.plan.missingKeys,
        async run(trial) {
          const wires = await program.wire(() => trial);
          const conversation = converse({ ...program.plan, env: wires.env }, trial);
          return runTurns(trial, conversation).finally(() => wires.close());
        },
      };
    },
    async close() {
      await workers.close();
      await wiring.close();
    },
  };
}

function converse(plan: ProcessPlan, trial: Trial): Conversation {
  const folders: string[] = [];
  let starting: Promise<RunningProcess> | undefined;
  let stderr = '';

  /** Gives a new folder for the turn, and its input file. */
  function writeInput(content: object): { folder: string; inputFile: string } {
    try {
      const folder = mkdtempSync(join(tmpdir(), 'agentspec-turn-'));
      folders.push(folder);
      const inputFile = join(folder, 'input.json');
      writeFileSync(inputFile, JSON.stringify(content));
      return { folder, inputFile };
    } catch (cause) {
      const message = `could not write the command's input file: ${messageOf(cause)}`;
      throw new InfrastructureError(message, { cause });
    }
  }

  return {
    async say(input, history) {
      const { folder, inputFile } = writeInput({ input, history, vars: trial.vars });
      const traceFile = join(folder, 'trace.json');
      starting = startProcess({
        ...plan,
        input,
        env: {
          ...plan.env,
          AGENTSPEC_TRIAL: String(trial.index),
          AGENTSPEC_SESSION: trial.session,
          AGENTSPEC_INPUT_FILE: inputFile,
          AGENTSPEC_TRACE_FILE: traceFile,
        },
      });
      const running = await starting;
      const { code, description, couldNotRun, stdout } = await running.exit;
      stderr += running.takeStderr();

      if (couldNotRun || code === INFRASTRUCTURE_FAILED) {
        const meaning = couldNotRun ? '' : ', which says that its own infrastructure failed';
        const message = `the command ${describeCommand(plan.command)} ${description}${meaning}.`;
        throw new InfrastructureError(withStderr(message, stderr));
      }
      if (stdout === null) return { error: OUTPUT_TOO_LARGE };
      const reported = readTraceFile(traceFile);
      return {
        ...reported,
        output: reported.output ?? stdout.replaceAll('\r\n', '\n').trimEnd(),
        error: code === 0 ? reported.error : `the command ${description}`,
      };
    },
    async end() {
      const running = await starting?.catch(() => undefined);
      await running?.stop();
      // A folder that cannot be removed, as on Windows while a file is open, must not fail the trial.
      await Promise.allSettled(folders.map((path) => rm(path, { recursive: true, force: true })));
      return stderr + (running?.takeStderr() ?? '');
    },
  };
}

function readTraceFile(path: string): ReportedTrace {
  const source = '$AGENTSPEC_TRACE_FILE';
  try {
    const text = readText(path, MAX_OUTPUT_BYTES);
    if (text === null) return {};
    const value = parseKeepingDigits(text);
    if (value === undefined) return { error: `${source} is not JSON` };
    return parseReportedTrace(source, value, 'refused');
  } catch (thrown) {
    // The file's own path is new in each trial, and would make each error a new kind.
    const problem = thrown instanceof InputError ? thrown.problems[0] : undefined;
    return { error: problem ? `${source} ${problem.message}` : messageOf(thrown) };
  }
}
