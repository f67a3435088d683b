import { resolve } from 'node:path';
import * as z from 'zod';
import { pythonFunction } from '../../agents/worker/python.ts';
import { InfrastructureError, InputError, messageOf } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import { loadModule } from '../../base/load-module.ts';
import { hints, words } from '../../base/value-schemas.ts';
import { withinTime } from '../../base/within-time.ts';
import type { Contract } from '../../types/contract.ts';
import type { AgentTrace, Trace } from '../../types/trace.ts';
import {
  defineAssertion,
  type Loading,
  notSupplied,
  type TrialScope,
  type Violation,
} from '../assertion.ts';
import { quote } from '../quote.ts';

type CustomCheck = (trace: AgentTrace, context: { vars: Record<string, unknown> }) => unknown;

/** Those that an agent may leave unknown. */
const OPTIONAL = ['toolsCalled', 'toolCalls', 'tokens', 'steps'] as const;
const FIELDS = ['output', 'error', 'latency', ...OPTIONAL] as const;

type Field = (typeof FIELDS)[number];

type CustomRule = { module: string } | { command: string[]; reads?: Field[] };

/** Gives what the check returned, and the fields that it read though nobody supplied them. */
type LoadedCheck = (trace: Trace) => Promise<[result: unknown, unknownRead: string[]]>;

const SCRIPT = /\.([cm]?[jt]s|py|rb|php|jq|(ba)?sh|ps1)$/;

const LIST_READS = 'Or list the fields that the program needs, as in reads: [output].';

const commandLine = z
  .array(z.string())
  .min(1)
  .register(hints, { expected: 'a list of arguments, such as [ruby, check.rb]' })
  .describe('Gets the trace as JSON on standard input, and exits with 0 to pass or 1 to fail.');

export const custom = defineAssertion({
  schema: z
    .union([
      words('the path of a module, such as ./check.ts or ./check.py:name'),
      z.strictObject({
        command: commandLine,
        reads: z
          .array(z.enum(FIELDS))
          .min(1)
          .optional()
          .describe(
            'The fields of the trace that it gets, and that must be known; all if left out.',
          ),
      }),
    ])
    .register(hints, { expected: 'a path such as ./check.ts or ./check.py:name, or {command}' })
    .transform((given): CustomRule => (typeof given === 'string' ? { module: given } : given))
    .describe('A function that, given the trace, returns true or {pass, message}; or a program.'),
  spell,
  needs: 'its module loaded',
  // A check that trips over the missing output would turn the agent's failure into an `error`.
  skippedAfterCrash: true,
  prepare: (rule, loading) => load(rule, loading).then(() => []),
  check: checkCustom,
});

/** The files that hold a check's code, as far as the spec names them. */
export function filesOfCheck(rule: CustomRule): string[] {
  if ('command' in rule) return rule.command.filter((word) => SCRIPT.test(word));
  return [pythonFunction(rule.module)?.file ?? rule.module];
}

function spell(rule: CustomRule): string {
  return 'module' in rule ? rule.module : rule.command.join(' ');
}

async function load(rule: CustomRule, { contract, dir, programs }: Loading): Promise<LoadedCheck> {
  const { timeoutMs, vars, agentConfig } = contract;
  const open = (): ReturnType<NonNullable<typeof programs>> => {
    if (programs) return programs();
    throw new InputError(`${spell(rule)} needs a process of its own. Use runSuite.`);
  };
  if ('command' in rule) {
    const opened = await open();
    await opened.find(rule.command);
    const { command, reads = FIELDS } = rule;
    return async (trace) => {
      // What a program reads cannot be watched, so all that it is promised counts as read.
      const { given, unknownRead } = publicTrace(trace);
      const input = { ...Object.fromEntries(reads.map((field) => [field, given[field]])), vars };
      if (unknownRead.size > 0) return [false, [...unknownRead]];
      return [await opened.run(command, input, timeoutMs), []];
    };
  }
  const target = pythonFunction(rule.module);
  if (!target) return loadFunction(rule.module, dir, contract);
  const check = await (await open()).load(target, agentConfig);
  return (trace) => check({ trace: publicTrace(trace).given, vars }, timeoutMs);
}

async function loadFunction(module: string, dir: string, contract: Contract): Promise<LoadedCheck> {
  const { default: check } = await loadModule(resolve(dir, module));
  if (typeof check !== 'function') {
    throw new InputError(
      `${module} has no function as its default export. Write: export default (trace) => …`,
    );
  }
  return async (trace) => {
    const { given, unknownRead } = publicTrace(trace);
    const returned = (check as CustomCheck)(given, { vars: structuredClone(contract.vars) });
    return [await withinTime(contract.timeoutMs, returned), [...unknownRead]];
  };
}

async function checkCustom(
  rule: CustomRule,
  trace: Trace,
  scope: TrialScope,
): Promise<Violation | null> {
  const check = await load(rule, scope);
  const [result, unknownRead] = await check(trace).catch((cause: unknown) => {
    const way = 'module' in rule ? 'return false or {pass: false, message}' : 'exit with 1';
    throw new InfrastructureError(
      `the custom check ${spell(rule)} gave no verdict: ${messageOf(cause)}. To fail a trial, ${way}.`,
      { cause },
    );
  });

  const expected = `${spell(rule)} to pass`;
  if (unknownRead.length > 0) {
    const advice = 'command' in rule && !rule.reads ? LIST_READS : undefined;
    return notSupplied(expected, [...new Set(unknownRead)].join(' and '), advice);
  }
  const { pass, message } = isObject(result) ? result : { pass: result, message: undefined };
  if (pass === true) return null;
  if (pass === false && typeof message === 'string' && message !== '') return { message };
  const returned =
    typeof pass === 'boolean' ? 'false' : `${describeResult(result)}, not true or {pass: true}`;
  return { message: `expected ${expected}, but it returned ${returned}` };
}

function describeResult(result: unknown): string {
  if (typeof result === 'string') return quote(result);
  return typeof result === 'object' && result !== null ? 'an object' : String(result);
}

/**
 * A copy, so that a check cannot alter the report. `AgentTrace` has no way to say "unknown", so
 * such a field notes that it was read: `trace.toolsCalled.length === 0` must not pass on it.
 */
function publicTrace(trace: Trace): { given: AgentTrace; unknownRead: ReadonlySet<string> } {
  const { output, error, latency, toolsCalled, toolCalls, tokens, steps } = structuredClone(trace);
  const given: AgentTrace = {
    output,
    error,
    latency,
    toolsCalled: toolsCalled ?? [],
    tokens: tokens ?? NaN,
    steps: steps ?? NaN,
    toolCalls: toolCalls ?? [],
  };
  const unknownRead = new Set<string>();
  for (const field of OPTIONAL) {
    if (trace[field] !== null || (field === 'toolCalls' && toolsCalled?.length === 0)) continue;
    const standIn = given[field];
    Object.defineProperty(given, field, {
      enumerable: false,
      get() {
        unknownRead.add(field);
        return standIn;
      },
    });
  }
  return { given, unknownRead };
}
