import * as z from 'zod';
import { parseDuration } from '../base/duration.ts';
import { isObject } from '../base/json.ts';
import { onFirstUse } from '../base/value-schemas.ts';
import type { JsonValue } from '../types/json.ts';
import { PROVIDER_NAMES } from './model/presets.ts';

const name = z.string().min(1);
const count = z.int().min(0);
// Specs are JSON already, and `z.json()` would walk every tool's schema again.
const json = z.unknown() as z.ZodType<JsonValue>;
const jsonObject = z.record(z.string(), json);
const textMap = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
const duration = z
  .string()
  .refine((text) => parseDuration(text) !== undefined, 'expected a duration, such as 500ms or 2s');

const scriptedTurn = () =>
  z.strictObject({
    user: name.optional().describe('In turns: what a simulated user says; its goal if left out.'),
    tools: z
      .array(
        z.union([name, z.strictObject({ name, args: json.optional(), result: json.optional() })]),
      )
      .optional()
      .describe('The tools called, each a name or {name, args, result}.'),
    output: z.string().optional().describe('The answer.'),
    tokens: count.optional().describe('The tokens used; estimated from the text if left out.'),
    steps: count.optional().describe('The model calls; one more than the tools if left out.'),
    latency: z
      .union([z.number().min(0), duration])
      .optional()
      .describe('Milliseconds, or a duration such as 2s. It is reported, not waited for.'),
    error: name.nullable().optional().describe('Ends the trial with this error.'),
  });

const script = onFirstUse(() =>
  z
    .array(
      z.strictObject({
        weight: z.number().min(0).optional().describe('How often this is drawn; 1 if left out.'),
        ...scriptedTurn().shape,
        turns: z
          .array(scriptedTurn())
          .optional()
          .describe("A conversation's turns, in order, each laid over this entry's own keys."),
      }),
    )
    .refine(
      (entries) => entries.some(({ weight = 1 }) => weight > 0),
      'needs an entry with a weight above 0',
    ),
)
  .optional()
  .describe('What the mock agent does. Each trial draws one entry.');

const tool = () =>
  z.strictObject({
    type: z.literal('function').optional(),
    function: z.strictObject({
      name,
      description: z.string().optional(),
      parameters: jsonObject.optional().describe('A JSON Schema of the arguments.'),
      strict: z.boolean().optional(),
    }),
  });

/** A tool's results are rules, not a plain value, once any item of the list has `when`. */
export function isRuleList(value: JsonValue | undefined): value is JsonValue[] {
  return Array.isArray(value) && value.some((item) => isObject(item) && 'when' in item);
}

function isRule(item: JsonValue): boolean {
  if (!isObject(item) || ('when' in item && !isObject(item.when))) return false;
  return ['result', 'error'].includes(
    Object.keys(item)
      .filter((key) => key !== 'when')
      .join(),
  );
}

const toolResult = json.refine(
  (value) => !isRuleList(value) || value.every(isRule),
  'each item must be {when, result} or {when, error}, where when maps argument names to values',
);

const OWN_PARAMS = ['model', 'messages', 'input', 'contents', 'stream'];

const modelShape = () => ({
  model: name.optional().describe("The model. If left out, the provider's default."),
  system: z.string().optional().describe('The system prompt.'),
  systemFile: name.optional().describe('A file that holds the system prompt.'),
  tools: z.array(tool()).optional().describe("The tools offered to the model, in OpenAI's shape."),
  toolResults: z
    .record(z.string(), toolResult)
    .optional()
    .describe(
      'For each tool, the value it returns, or a list of {when, result} and {when, error}.',
    ),
  toolHandlers: name.optional().describe('A module that exports a function for each tool.'),
  maxSteps: z.int().min(1).optional().describe('The most model calls for one input; 10.'),
  temperature: z.number().min(0).optional().describe('The sampling temperature.'),
  maxTokens: z.int().min(1).optional().describe('The most tokens in one reply.'),
  params: jsonObject
    .refine(
      (params) => !OWN_PARAMS.some((key) => key in params),
      `cannot hold ${OWN_PARAMS.join(', ')}: the adapter sets them`,
    )
    .optional()
    .describe('Further fields of the request, passed on as they are.'),
  baseURL: name.optional().describe("In place of the provider's address. ${VAR} is expanded."),
  apiKeyEnv: name.optional().describe("The variable that holds the key, if not the provider's."),
  apiKey: z.string().optional().describe('The key, usually as ${VAR}.'),
  headers: textMap.optional().describe('Further request headers. ${VAR} is expanded.'),
  script,
});

const commandLine = () => z.union([name, z.array(z.union([z.string(), z.number()])).min(1)]);

const processShape = () => ({
  cwd: name.optional().describe("The folder to run in; the spec's if left out."),
  env: textMap.optional().describe('Further environment variables. ${VAR} is expanded.'),
  upstreams: z
    .record(z.string(), z.union([name, z.literal(false)]))
    .optional()
    .describe('More base-URL variables to record, as {VAR: url}; false leaves one alone.'),
  keyEnv: z
    .union([name, z.array(name)])
    .optional()
    .describe("More variables that hold a model provider's key."),
  proxy: z.boolean().optional().describe("Also records calls to a provider's address in the code."),
  afterReply: duration.optional().describe('How long to wait for model calls after each reply.'),
});

const workerShape = () => ({
  ...processShape(),
  readyTimeout: duration.optional().describe('How long a worker may take to start; 2m.'),
  model: name.optional().describe('Handed to the process as AGENTSPEC_MODEL.'),
  script,
});

export const mockConfig = z.looseObject({ script });
export const modelConfig = onFirstUse(() => z.strictObject(modelShape()));

export const claudeConfig = onFirstUse(() =>
  z.strictObject({
    provider: z.literal('bedrock').optional().describe('Claude on Amazon Bedrock.'),
    ...modelShape(),
  }),
);

export const openaiConfig = onFirstUse(() =>
  z.strictObject({
    provider: z.enum(PROVIDER_NAMES).optional().describe('A preset for the address and the key.'),
    api: z
      .enum(['chat', 'responses'])
      .optional()
      .describe('Chat Completions, if left out, or the Responses API.'),
    ...modelShape(),
  }),
);

export const commandConfig = onFirstUse(() =>
  z.strictObject({
    command: commandLine().describe(
      'A shell line or an argument list, started once for each turn.',
    ),
    persistent: z
      .boolean()
      .optional()
      .describe('The command stays up, and answers one JSON line for each turn.'),
    ...workerShape(),
  }),
);

/** Other keys are the function's own, in `context.config`. */
export const pythonConfig = onFirstUse(() =>
  z.looseObject({
    python: commandLine().optional().describe('Starts Python, such as [uv, run, python]; python3.'),
    ...workerShape(),
  }),
);

export const httpConfig = onFirstUse(() =>
  z.strictObject({
    url: name.describe('Where each input is posted. ${VAR} is expanded.'),
    headers: textMap.optional().describe('Request headers. ${VAR} is expanded.'),
    body: json.optional().describe('The request, with {{input}}, {{session}} and {{history}}.'),
    output: name.optional().describe('The path of the answer in the JSON reply, such as a.b[0].'),
    trace: name.optional().describe('The path of a trace in the JSON reply; $ is all of it.'),
    stream: z.literal('sse').optional().describe('The reply is events, whose outputs are joined.'),
    event: name.optional().describe('Only events of this name or type hold the answer.'),
    start: commandLine().optional().describe('Starts the service, so that its calls are recorded.'),
    ready: name.optional().describe('A URL that answers with 2xx once the service has started.'),
    readyTimeout: duration.optional().describe('How long the service may take to start; 60s.'),
    forwardsTrialHeader: z
      .boolean()
      .optional()
      .describe('The service passes x-agentspec-trial to its model calls, so trials may overlap.'),
    ...processShape(),
    model: name.optional().describe('Handed to a started service as AGENTSPEC_MODEL.'),
    script,
  }),
);

export type MockConfig = z.infer<typeof mockConfig>;
export type ModelConfig = z.infer<typeof openaiConfig>;
export type CommandConfig = z.infer<typeof commandConfig>;
export type PythonConfig = z.infer<typeof pythonConfig>;
export type HttpConfig = z.infer<typeof httpConfig>;
export type ProcessConfig = Omit<CommandConfig, 'command' | 'persistent' | 'script'>;
export type CommandLine = z.infer<ReturnType<typeof commandLine>>;
export type ScriptedTurn = z.infer<ReturnType<typeof scriptedTurn>>;

export function describeIssues({ issues }: z.ZodError, root: string[] = []): string[] {
  return issues.map(({ path, message }) =>
    [[...root, ...path].join('.'), message].filter(Boolean).join(': '),
  );
}
