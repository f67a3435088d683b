import { resolve } from 'node:path';
import { InfrastructureError, InputError, messageOf } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import { isObject } from '../../base/json.ts';
import { loadModule } from '../../base/load-module.ts';
import { words } from '../../base/value-schemas.ts';
import type { AgentTrace, Trace } from '../../types/trace.ts';
import { defineAssertion, type Violation, notSupplied, type TrialScope } from '../assertion.ts';
import { quote } from '../quote.ts';

type CustomCheck = (trace: AgentTrace, context: { vars: Record<string, unknown> }) => unknown;

export const custom = defineAssertion({
  schema: words('the path of a module, such as ./check.ts')
    .transform((module) => ({ module }))
    .describe('A module whose default export, given the trace, returns true or {pass, message}.'),
  spell: ({ module }) => module,
  needs: 'its module loaded',
  // A check that trips over the missing output would turn the agent's failure into an `error`.
  skippedAfterCrash: true,
  prepare: ({ module }, dir) => loadCustomCheck(module, dir).then(() => []),
  check: checkCustom,
});

async function loadCustomCheck(module: string, dir: string): Promise<CustomCheck> {
  const { default: check } = await loadModule(resolve(dir, module));
  if (typeof check === 'function') return check as CustomCheck;
  throw new InputError(
    `${module} has no function as its default export. Write: export default (trace) => …`,
  );
}

async function checkCustom(
  { module }: { module: string },
  trace: Trace,
  { contract, dir }: TrialScope,
): Promise<Violation | null> {
  const check = await loadCustomCheck(module, dir);
  const { given, unknownRead } = publicTrace(trace);
  let result: unknown;
  try {
    const vars = structuredClone(contract.vars);
    result = await withinTime(contract.timeoutMs, check(given, { vars }));
  } catch (cause) {
    throw new InfrastructureError(
      `the custom check ${module} gave no verdict: ${messageOf(cause)}. To fail a trial, return false or {pass: false, message}.`,
      { cause },
    );
  }

  const expected = `${module} to pass`;
  if (unknownRead.size > 0) return notSupplied(expected, [...unknownRead].join(' and '));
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
  for (const field of ['toolsCalled', 'toolCalls', 'tokens', 'steps'] as const) {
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

function withinTime(ms: number, work: unknown): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`it ran for more than ${formatDuration(ms)}`)), ms);
  });
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
