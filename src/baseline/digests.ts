// What a baseline keeps of a trial so that its replay can be told from it, without holding its text.
import { canonicalJson, hashOf } from '../base/json.ts';
import { isToolError } from '../checks/tool-errors.ts';
import { findDates, findUuids } from '../matching/find-changing-values.ts';
import { findPlaceholders } from '../redaction/placeholders.ts';
import type { TrialReport } from '../types/report.ts';
import type { TraceToolCall } from '../types/trace.ts';
import { errorKind } from './error-kind.ts';

/** Besides dates and UUIDs, what an agent's code makes anew in each run. */
const TIMES_AND_IDS = [
  /\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b/g,
  // 812ms, 1.2 s
  /(?<![\d.])\d+(?:\.\d+)? ?(?:[mµn]?s|secs?|(?:milli)?seconds?|min(?:ute)?s?|hours?|days?)\b/g,
  // "latency": 812, ticket_id=7
  /(?<=(?:time|latency|elapsed|duration|took|ms|seconds|[\W_]id)\W{1,4})\d+(?:\.\d+)?/gi,
  // req_8f3k2a, T-48213, #12. An amount such as $48213 or 1250.50 stays.
  /(?<![\w$€£¥-])(?=[\w-]{0,64}\d)[\w-]{5,}(?![\w-]|[.,]\d)|#\d+/g,
];

function withoutTimesAndIds(_key: string, value: unknown): unknown {
  // A Unix time.
  if (typeof value === 'number') return value > 1e9 ? '*' : value;
  if (typeof value !== 'string') return value;
  let text = value;
  for (const find of [findPlaceholders, findUuids, findDates]) {
    const whole = text;
    const spans = find(whole);
    text = [0, ...spans.map(({ end }) => end)]
      .map((from, at) => whole.slice(from, spans[at]?.start))
      .join('*');
  }
  return TIMES_AND_IDS.reduce((rest, pattern) => rest.replace(pattern, '*'), text);
}

function digestOf(value: unknown): string {
  return hashOf(JSON.parse(canonicalJson(value), withoutTimesAndIds)).slice(0, 8);
}

export function callsOf({ conversation }: TrialReport): TraceToolCall[] {
  return conversation.flatMap(({ toolCalls }) => toolCalls);
}

/** Of where a trial led: its answers, its tools and its kind of error. */
export function outcomeDigest({ conversation, toolsCalled, error }: TrialReport): string {
  return digestOf([
    conversation.map(({ output }) => output),
    toolsCalled,
    error && errorKind(error),
  ]);
}

/**
 * Names each call by all calls up to it, and by when the recording began. A recording that goes on
 * live after a replayed start keeps that time, so its replayed calls keep their names.
 */
export function nameCalls(
  calls: readonly TraceToolCall[],
  recordedAt: string,
): { digest: string; call: TraceToolCall; failed: boolean }[] {
  let digest = recordedAt;
  return calls.map((call) => {
    digest = hashOf([digest, call.name, digestOf([call.args])]).slice(0, 8);
    return { digest, call, failed: isToolError(call) };
  });
}
