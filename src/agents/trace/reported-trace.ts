import * as z from 'zod';
import { MIB } from '../../base/files.ts';
import { plainCopy } from '../../base/json.ts';
import { onFirstUse } from '../../base/value-schemas.ts';
import type { Trace } from '../../types/trace.ts';
import { describeIssues } from '../config-schemas.ts';

const reportedTrace = onFirstUse(() => {
  const count = z.number().min(0).nullish();
  return z.object({
    output: z.string().nullish(),
    error: z.string().nullish(),
    toolsCalled: z.array(z.string()).nullish(),
    toolCalls: z
      .array(
        z.object({
          name: z.string(),
          args: z.unknown().optional(),
          result: z.unknown().optional(),
          isError: z.boolean().optional(),
        }),
      )
      .nullish(),
    tokens: count,
    steps: count,
    latency: count,
  });
});
const exactTrace = onFirstUse(() => reportedTrace.unwrap().strict());

/** What an agent says of one turn. It overrides what the traffic shows. */
export type ReportedTrace = z.infer<typeof reportedTrace>;

/** The most text that an agent may give for one turn. */
export const MAX_OUTPUT_BYTES = 16 * MIB;
export const OUTPUT_TOO_LARGE = "the agent's output is over the limit of 16 MiB";

/**
 * Checks a trace from the user's code; `source` names it in the error. An object that serves
 * other ends too may have more keys, but in a trace file they can only be slips.
 */
export function parseReportedTrace(
  source: string,
  value: unknown,
  otherKeys: 'allowed' | 'refused',
): ReportedTrace {
  const parsed = (otherKeys === 'allowed' ? reportedTrace : exactTrace).safeParse(value);
  if (!parsed.success) {
    throw new Error(`${source} is not a trace: ${describeIssues(parsed.error).join('; ')}`);
  }
  const { toolsCalled, toolCalls } = parsed.data;
  if (toolsCalled && toolCalls && !hasNames(toolCalls, toolsCalled)) {
    throw new Error(`${source} lists different calls in toolsCalled and toolCalls; give only one`);
  }
  return parsed.data;
}

/** What an agent's function returned: its answer, or a trace. */
export function readAnswer(answer: unknown): ReportedTrace {
  const trace =
    typeof answer === 'string'
      ? { output: answer }
      : parseReportedTrace('what the agent returned', answer, 'allowed');
  // A framework's own result object would pass every negative assertion with an empty output.
  if (Object.values(trace).every((value) => value === undefined || value === null)) {
    throw new Error('the agent returned an object with no output; return a string or a trace');
  }
  if (Buffer.byteLength(trace.output ?? '') > MAX_OUTPUT_BYTES) throw new Error(OUTPUT_TOO_LARGE);
  // Reports are JSON, and must not change with what the agent does to its objects later.
  return plainCopy(trace);
}

/** What the agent left out comes from `observed`, or else is null: no assertion passes on that. */
export function buildTrace(
  reported: ReportedTrace,
  latency: number,
  observed?: Partial<Trace>,
): Trace {
  const toolCalls =
    reported.toolCalls?.map((call) => ({ args: undefined, ...call })) ??
    observed?.toolCalls ??
    null;
  return {
    output: reported.output ?? '',
    error: reported.error || null,
    latency,
    toolsCalled: reported.toolsCalled ?? toolCalls?.map(({ name }) => name) ?? null,
    toolCalls,
    tokens: reported.tokens ?? observed?.tokens ?? null,
    steps: reported.steps ?? observed?.steps ?? null,
  };
}

export function hasNames(calls: readonly { name: string }[], names: readonly string[]): boolean {
  return calls.length === names.length && calls.every(({ name }, at) => name === names[at]);
}
