// One run of an agent, written in each convention and envelope.
export interface Run {
  id?: string;
  input: string;
  history?: { role: string; content: string }[];
  /** One to a reply. */
  calls?: { name: string; args: object; result?: string }[];
}

export interface PlainSpan {
  trace_id: string;
  span_id: string;
  parent_span_id?: string;
  name: string;
  start_time: number;
  end_time: number;
  attributes: Record<string, unknown>;
  events?: { name: string; attributes: Record<string, unknown> }[];
  status?: object;
}

export const TRACE_ID = '0af7651916cd43dd8448eb211c80319c';
const json = JSON.stringify;

export function chatLine({ input, history = [], calls = [] }: Run) {
  const messages: any[] = [
    { role: 'system', content: 'Be brief.' },
    ...history,
    { role: 'user', content: input },
    ...calls.flatMap(({ name, args, result = 'fine' }, at) => [
      {
        role: 'assistant',
        tool_calls: [{ id: `c${at}`, type: 'function', function: { name, arguments: json(args) } }],
      },
      { role: 'tool', tool_call_id: `c${at}`, content: result },
    ]),
    { role: 'assistant', content: 'Done.' },
  ];
  return { messages };
}

type Content = Pick<PlainSpan, 'attributes' | 'events'>;
interface Convention {
  model(sent: any[], reply: any): Content;
  tool(name: string, id: string, args: string): Content;
}

const withParts = ({ role, content, tool_calls, tool_call_id }: any) => ({
  role,
  parts: tool_calls?.map(({ id, function: call }) => ({ type: 'tool_call', id, ...call })) ?? [
    tool_call_id
      ? { type: 'tool_call_response', id: tool_call_id, response: content }
      : { type: 'text', content },
  ],
});

const flat = (prefix: string, value: any): Record<string, unknown> =>
  typeof value === 'object'
    ? Object.assign(
        {},
        ...Object.entries(value).map(([key, item]) => flat(`${prefix}.${key}`, item)),
      )
    : value === undefined
      ? {}
      : { [prefix]: value };

const chat = {
  'gen_ai.operation.name': 'chat',
  'gen_ai.usage.input_tokens': 400,
  'gen_ai.usage.output_tokens': 100,
};
const tool: Convention['tool'] = (name, id, args) => ({
  attributes: {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.call.id': id,
    'gen_ai.tool.call.arguments': args,
  },
});
const inOpenInference = ({ tool_calls, ...message }: any) => ({
  message: { ...message, tool_calls: tool_calls?.map((tool_call) => ({ tool_call })) },
});

export const CONVENTIONS = {
  GenAI: {
    tool,
    model: (sent, reply) => ({
      attributes: {
        ...chat,
        'gen_ai.input.messages': json(sent.map(withParts)),
        'gen_ai.output.messages': json([withParts(reply)]),
      },
    }),
  },
  'GenAI, structured in an event': {
    tool,
    model: (sent, reply) => ({
      attributes: chat,
      events: [
        {
          name: 'gen_ai.client.inference.operation.details',
          attributes: {
            'gen_ai.input.messages': sent.map(withParts),
            'gen_ai.output.messages': [withParts(reply)],
          },
        },
      ],
    }),
  },
  'GenAI, numbered': {
    tool,
    model: (sent, reply) => ({
      attributes: {
        ...chat,
        ...flat('gen_ai.prompt', sent),
        ...flat('gen_ai.completion', [reply]),
      },
    }),
  },
  'GenAI, an event to a message': {
    tool,
    model: (sent, reply) => ({
      attributes: chat,
      events: [
        ...sent.map(({ role, ...body }) => ({
          name: `gen_ai.${role}.message`,
          attributes: { 'gen_ai.event.content': json(body) },
        })),
        { name: 'gen_ai.choice', attributes: { index: 0, message: json(reply) } },
      ],
    }),
  },
  'GenAI, events in one attribute': {
    tool: (name, id, args) => ({
      attributes: { 'gen_ai.tool.name': name, 'gen_ai.tool.call.id': id, tool_arguments: args },
    }),
    model: (sent, reply) => ({
      attributes: {
        ...chat,
        events: json([
          ...sent.map((message) => ({
            ...message,
            'event.name': `gen_ai.${message.role}.message`,
          })),
          { 'event.name': 'gen_ai.choice', index: 0, message: reply },
        ]),
      },
    }),
  },
  OpenInference: {
    tool: (name, _id, args) => ({
      attributes: { 'openinference.span.kind': 'TOOL', 'tool.name': name, 'input.value': args },
    }),
    model: (sent, reply) => ({
      attributes: {
        'openinference.span.kind': 'LLM',
        'llm.token_count.total': 500,
        ...flat('llm.input_messages', sent.map(inOpenInference)),
        ...flat('llm.output_messages', [inOpenInference(reply)]),
      },
    }),
  },
  'AI SDK': {
    tool: (name, id, args) => ({
      attributes: { 'ai.toolCall.name': name, 'ai.toolCall.id': id, 'ai.toolCall.args': args },
    }),
    model: (sent, { content, tool_calls }) => ({
      attributes: {
        'ai.operationId': 'ai.streamText.doStream',
        'ai.usage.promptTokens': 400,
        'ai.usage.completionTokens': 100,
        'ai.prompt.messages': json(sent),
        ...(content
          ? { 'ai.response.text': content }
          : {
              'ai.response.toolCalls': json(
                tool_calls.map(({ id, function: call }) => ({
                  toolCallId: id,
                  toolName: call.name,
                  input: call.arguments,
                })),
              ),
            }),
      },
    }),
  },
} satisfies Record<string, Convention>;

/** Each span takes four seconds. The root comes last, as exporters write it. */
export function spansOf(run: Run, convention: Convention): PlainSpan[] {
  const { messages } = chatLine(run);
  const contents = messages.flatMap((message, at) => {
    if (message.role !== 'assistant' || at <= (run.history?.length ?? 0)) return [];
    const tools = (message.tool_calls ?? []).map(({ id, function: call }) =>
      convention.tool(call.name, id, call.arguments),
    );
    return [convention.model(messages.slice(0, at), message), ...tools];
  });
  const time = (step: number) => (1_790_000_000 + step * 4) * 1e9;
  const root = {
    trace_id: run.id ?? TRACE_ID,
    span_id: 'f'.repeat(16),
    name: 'agent',
    start_time: time(0),
    end_time: time(contents.length),
    attributes: {},
  };
  return [
    ...contents.map((content, at) => ({
      ...root,
      span_id: String(at + 1).padStart(16, '0'),
      parent_span_id: root.span_id,
      name: 'step',
      start_time: time(at),
      end_time: time(at + 1),
      ...content,
    })),
    root,
  ];
}

export const genAiSpans = (run: Run) => spansOf(run, CONVENTIONS.GenAI);

function anyValue(value: any): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === 'object') return { kvlistValue: { values: keyValues(value) } };
  return typeof value === 'number' ? { intValue: String(value) } : { stringValue: value };
}
const keyValues = (attributes: object) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) }));

export function otlp(spans: PlainSpan[], encoding: 'hex' | 'base64' = 'hex') {
  const id = (hex?: string) => hex && Buffer.from(hex, 'hex').toString(encoding);
  const written = spans.map((span) => ({
    traceId: id(span.trace_id),
    spanId: id(span.span_id),
    parentSpanId: id(span.parent_span_id),
    name: span.name,
    startTimeUnixNano: String(span.start_time),
    endTimeUnixNano: String(span.end_time),
    attributes: keyValues(span.attributes),
    events: span.events?.map(({ name, attributes }) => ({
      name,
      attributes: keyValues(attributes),
    })),
    status: span.status,
  }));
  return { resourceSpans: [{ scopeSpans: [{ spans: written }] }] };
}

export const lines = (values: unknown[]) => values.map((value) => `${json(value)}\n`).join('');
const date = (nanoseconds: number) => new Date(nanoseconds / 1e6).toISOString();
const tags = (attributes: object) =>
  Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === 'object' ? json(value) : value,
  }));

export const ENVELOPES: Record<string, (spans: PlainSpan[]) => string> = {
  'a list': (spans) => json(spans, null, 2),
  OTLP: (spans) => json(otlp(spans)),
  'OTLP lines with base64 ids': (spans) =>
    lines(spans.toReversed().map((span) => otlp([span], 'base64'))),
  Jaeger: (spans) =>
    json({
      data: [
        {
          traceID: spans[0]!.trace_id,
          spans: spans.map((span) => ({
            traceID: span.trace_id,
            spanID: span.span_id,
            operationName: span.name,
            references: span.parent_span_id
              ? [{ refType: 'CHILD_OF', spanID: span.parent_span_id }]
              : [],
            startTime: span.start_time / 1000,
            duration: (span.end_time - span.start_time) / 1000,
            tags: tags(span.attributes),
            logs: span.events?.map(({ name, attributes }) => ({
              fields: tags({ event: name, ...attributes }),
            })),
          })),
        },
      ],
    }),
  "Python's console": (spans) =>
    spans
      .map(({ trace_id, span_id, parent_span_id, start_time, end_time, ...rest }) => ({
        ...rest,
        context: { trace_id: `0x${trace_id}`, span_id: `0x${span_id}` },
        parent_id: parent_span_id ? `0x${parent_span_id}` : null,
        start_time: date(start_time),
        end_time: date(end_time),
      }))
      .map((span) => `${json(span, null, 4)}\n`)
      .join(''),
};
