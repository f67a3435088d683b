// Writes a request's tools and system prompt back into its body, where no change of words will do.
import { isObject } from '../../base/json.ts';
import type { Api, Part, Tool } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { objectOf, objectsOf } from '../../wire/fields.ts';

/** Each gives the body's new fields. One that is undefined is left out. */
interface SetupWriter {
  tools(tools: Tool[], body: JsonObject): object;
  system(parts: JsonObject[], body: JsonObject): object;
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
const joined = (parts: JsonObject[]): string => parts.map(({ text }) => text as string).join('\n');

function withSystem(list: JsonValue | undefined, parts: JsonObject[]): JsonObject[] {
  const all = typeof list === 'string' ? [{ role: 'user', content: list }] : objectsOf(list);
  const first = all.findIndex(({ role }) => role !== 'system' && role !== 'developer');
  const system = parts.map(({ text = '' }) => ({ role: 'system', content: text }));
  return [...system, ...(first < 0 ? [] : all.slice(first))];
}

const CHAT: SetupWriter = {
  tools(tools) {
    const declare = ({ name, description, schema, extra }: Tool): object => {
      const { type: _type, legacy: _legacy, ...rest } = extra ?? {};
      return { name, description, parameters: schema, ...rest };
    };
    const wrap = (tool: Tool): object => {
      const type = tool.extra?.type ?? 'function';
      if (type !== 'function' && type !== 'custom') return tool.extra ?? {};
      return { type, [type]: declare(tool) };
    };
    return {
      tools: unlessEmpty(tools.filter(({ extra }) => !extra?.legacy).map(wrap)),
      functions: unlessEmpty(tools.filter(({ extra }) => extra?.legacy).map(declare)),
    };
  },
  system: (parts, { messages }) => ({ messages: withSystem(messages, parts) }),
};

const CONVERSE: SetupWriter = {
  tools(tools, { toolConfig }) {
    const { cachePoints: _points, ...settings } = objectOf(toolConfig);
    const listed = tools.map(({ name, description, schema, extra: { type, ...rest } = {} }) =>
      type === 'systemTool'
        ? { systemTool: { name } }
        : { toolSpec: { name, description, inputSchema: { json: schema }, ...rest } },
    );
    return { toolConfig: unlessEmpty(listed) && { ...settings, tools: listed } };
  },
  system: (parts) => ({ system: unlessEmpty(parts.map(({ text }) => ({ text }))) }),
};

/** A tool of the provider's own is named by its type. */
const flatTools = (tools: Tool[], schemaKey: string, type?: string): object[] =>
  tools.map(({ name, description, schema, extra }) => ({
    type,
    name: name === extra?.type ? undefined : name,
    description,
    [schemaKey]: schema,
    ...extra,
  }));

export const SETUP_WRITERS: Partial<Record<Api, SetupWriter>> = {
  'openai-chat': CHAT,
  'bedrock-converse': CONVERSE,
  'amazon-nova': CONVERSE,
  ollama: {
    ...CHAT,
    system: (parts, body) =>
      body.messages ? CHAT.system(parts, body) : { system: joined(parts) || undefined },
  },
  'openai-responses': {
    tools: (tools) => ({ tools: flatTools(tools, 'parameters', 'function') }),
    system: (parts, { input }) => ({
      instructions: joined(parts) || undefined,
      input: withSystem(input, []),
    }),
  },
  anthropic: {
    tools: (tools) => ({ tools: unlessEmpty(flatTools(tools, 'input_schema')) }),
    system: (parts) => ({ system: unlessEmpty(parts) }),
  },
  'ai-gateway': {
    tools: (tools) => ({ tools: unlessEmpty(flatTools(tools, 'inputSchema', 'function')) }),
    system: (parts, { prompt }) => ({ prompt: withSystem(prompt, parts) }),
  },
  'gemini-interactions': {
    tools: (tools) => ({ tools: unlessEmpty(flatTools(tools, 'parameters', 'function')) }),
    system: (parts) => ({ system_instruction: joined(parts) || undefined }),
  },
  gemini: {
    tools(tools) {
      const isBuiltIn = ({ extra }: Tool): boolean => isObject(extra?.settings);
      const declared = tools
        .filter((tool) => !isBuiltIn(tool))
        .map(({ name, description, schema, extra: { jsonSchema, ...rest } = {} }) => ({
          name,
          description,
          [jsonSchema ? 'parametersJsonSchema' : 'parameters']: schema,
          ...rest,
        }));
      return {
        tools: unlessEmpty([
          ...(declared.length > 0 ? [{ functionDeclarations: declared }] : []),
          ...tools.filter(isBuiltIn).map(({ name, extra }) => ({ [name]: extra?.settings })),
        ]),
      };
    },
    system: (parts) => ({
      system_instruction: undefined,
      systemInstruction: unlessEmpty(parts) && { parts: parts.map(({ text }) => ({ text })) },
    }),
  },
};

/** The prompt's texts, as blocks with such marks as `cache_control`. */
export function textBlocks(system: readonly Part[]): JsonObject[] {
  return system.flatMap((part) =>
    part.type === 'text' ? { type: 'text', text: part.text, ...part.extra } : [],
  );
}
