// OpenTelemetry's GenAI conventions: messages as one attribute, as numbered ones, or as events.
// OpenLLMetry and Google's ADK follow them, with a few attributes of their own.
import type { Facts, Fields, Span } from '../trace.ts';
import { decoded, fieldsOf, firstText, listOf, tokensOf } from '../values.ts';
import { attribute, type Convention, gathered } from './attributes.ts';

const MODEL_OPERATIONS = /^(?:chat|text_completion|completion|generate_content)$/;
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

export const genAi: Convention = {
  marks: /^(?:gen_ai|traceloop|gcp\.vertex\.agent)\b/,
  contentSetting:
    'set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental (older instrumentations take true, and write to the logs: import those too; OpenLLMetry takes TRACELOOP_TRACE_CONTENT=true)',
  read(span) {
    // Content may stand in an event, under the names that it would have in the span.
    const details = span.events.filter(({ name }) => /^gen_ai\.(?:client|content)\./.test(name));
    const all = details.reduce<Fields>(
      (sum, event) => ({ ...event.attributes, ...sum }),
      span.attributes,
    );
    const get = (name: string): unknown => attribute(all, name);
    const { said, answered } = messageEvents(span);
    const operation = firstText(get('gen_ai.operation.name'), get('llm.request.type'));

    const isTool = operation ? operation === 'execute_tool' : get('gen_ai.tool.name') !== undefined;
    if (isTool || get('traceloop.span.kind') === 'tool') {
      return {
        kind: 'tool',
        tool: firstText(get('gen_ai.tool.name'), get('traceloop.entity.name')),
        callId: firstText(get('gen_ai.tool.call.id')),
        input:
          get('gen_ai.tool.call.arguments') ??
          get('tool_arguments') ??
          get('gcp.vertex.agent.tool_call_args') ??
          get('traceloop.entity.input') ??
          said?.[0]?.content,
        output:
          get('gen_ai.tool.call.result') ??
          get('tool_response') ??
          get('gcp.vertex.agent.tool_response') ??
          get('traceloop.entity.output'),
      };
    }
    const facts: Facts = {
      input:
        get('gen_ai.input.messages') ??
        said ??
        gathered(all, 'gen_ai.prompt') ??
        get('gcp.vertex.agent.llm_request'),
      output:
        get('gen_ai.output.messages') ??
        answered ??
        gathered(all, 'gen_ai.completion') ??
        get('gcp.vertex.agent.llm_response'),
      tokens: tokensOf(gathered(all, 'gen_ai.usage')),
    };
    const isModel = operation
      ? MODEL_OPERATIONS.test(operation)
      : get('gen_ai.request.model') !== undefined ||
        (span.isLog && (facts.input ?? facts.output) !== undefined);
    return {
      ...facts,
      kind: isModel ? 'model' : undefined,
      input: facts.input ?? get('traceloop.entity.input') ?? get('pydantic_ai.all_messages'),
    };
  },
};

function messageEvents(span: Span): { said?: Fields[]; answered?: Fields[] } {
  // Logfire, and so Pydantic AI, lists the events in one attribute.
  const listed = listOf(decoded(span.attributes.events)).map(fieldsOf);
  const events = [
    ...span.events,
    ...listed.map((attributes) => ({
      name: firstText(attributes['event.name']) ?? '',
      attributes,
    })),
  ];
  const said = events.flatMap(({ name, attributes }) => {
    const role = MESSAGE_EVENT.exec(name)?.[1];
    return role ? [{ ...attributes, role }] : [];
  });
  const answered = events
    .filter(({ name, attributes }) => name === 'gen_ai.choice' && !Number(attributes.index))
    .map(({ attributes }) => ({ role: 'assistant', ...attributes }));
  return {
    said: said.length > 0 ? said : undefined,
    answered: answered.length > 0 ? answered : undefined,
  };
}
