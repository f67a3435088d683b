import { mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InfrastructureError, InputError, messageOf } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { type Loopback, startLoopback } from '../../gateway/transports/loopback.ts';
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
import { mountUpstreams, planProcess, type ProcessPlan } from './process-plan.ts';
import { ProcessProxy } from './process-proxy.ts';
import { describeCommand, type RunningProcess, startProcess, withStderr } from './start-process.ts';

/** `EX_TEMPFAIL` in sysexits.h. */
const INFRASTRUCTURE_FAILED = 75;

export function openCommandAgent(setting: AgentSetting): BuiltIn<CommandConfig> {
  let starting: Promise<Loopback> | undefined;
  const proxy = new ProcessProxy(setting);
  return {
    async prepare(config) {
      const plan = await planProcess(config.command, config, setting);
      const loopback = await (starting ??= startLoopback());
      const openProxy = await proxy.prepare(plan, config);
      return {
        exclusive: false,
        missingKeys: plan.missingKeys,
        async run(trial) {
          const desk = trial.services;
          const ports = desk && (await setting.services?.http.listen(() => desk));
          const servers = desk && (await setting.services?.mcp.offer(() => desk));
          const mounted = mountUpstreams(plan, loopback, trial.gateway.fetch);
          const env = { ...mounted.env, ...servers?.env, ...ports?.env };
          const proxied = await openProxy?.({ running: [trial], trialOf: () => trial }, env);
          const conversation = converse({ ...plan, env: { ...env, ...proxied?.env } }, trial);
          return runTurns(trial, conversation).finally(() => {
            mounted.unmount();
            proxied?.close();
            ports?.close();
            return servers?.close();
          });
        },
      };
    },
    async close() {
      await proxy.close();
      await (await starting)?.close();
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
