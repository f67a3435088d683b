// LangSmith's runs. In the SDK's upload log a run comes in two parts, which share its id.
import type { Facts, Fields, Found } from '../trace.ts';
import { decoded, fieldsOf, firstCount, firstText, listOf, timeOf, tokensOf } from '../values.ts';

const KINDS = new Map<unknown, Facts['kind']>([
  ['llm', 'model'],
  ['tool', 'tool'],
]);

export function langsmith(run: Fields): Found | undefined {
  const id = firstText(run.id, run.run_id);
  if (id === undefined || !('run_type' in run || 'dotted_order' in run)) return undefined;
  const parentId = firstText(run.parent_run_id);
  return {
    traceId: firstText(run.trace_id, listOf(run.parent_run_ids)[0], parentId) ?? id,
    span: {
      id,
      parentId,
      name: firstText(run.name) ?? '',
      start: timeOf(run.start_time),
      end: timeOf(run.end_time),
      error: firstText(run.error, run.status === 'error' && 'no message'),
      attributes: {},
      events: [],
      facts: {
        kind: KINDS.get(run.run_type),
        input: run.inputs,
        output: run.outputs,
        tokens: firstCount(run.total_tokens) ?? tokensIn(fieldsOf(decoded(run.outputs))),
      },
    },
  };
}

function tokensIn(outputs: Fields): number | undefined {
  const message = fieldsOf(fieldsOf(listOf(outputs.generations).flat()[0]).message);
  return tokensOf(
    outputs.usage_metadata ??
      outputs.usage ??
      fieldsOf(message.kwargs ?? message).usage_metadata ??
      fieldsOf(outputs.llm_output).token_usage,
  );
}
