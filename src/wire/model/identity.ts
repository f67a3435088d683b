import type { Message, ModelRequest, Part, Tool, ToolCallPart } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';

/** A request as it is compared: without call ids, and shaped so that paths into it read well. */
export function modelIdentity(call: Omit<ModelRequest, 'kind' | 'api' | 'params'>): JsonObject {
  const tools = toolsByName(call.tools);
  return asJson({
    ...call,
    kind: undefined,
    // Older recordings of Bedrock hold the id as it stood in the path.
    model: plainModel(call.model),
    address: call.address || undefined,
    system: call.system.length === 0 ? undefined : (soleText(call.system) ?? call.system),
    tools: Object.fromEntries(tools),
    toolOrder: [...tools.keys()],
    messages: comparableMessages(call.messages),
  });
}

/** A model's id from a path, where some SDKs encode its colons and slashes. */
export function plainModel(id: string): string {
  return id.replace(/%3A|%2F/gi, decodeURIComponent);
}

/** The text of parts that are one plain text and nothing more. */
export function soleText(parts: readonly Part[]): string | undefined {
  const [part] = parts;
  const isPlain = parts.length === 1 && part?.type === 'text' && Object.keys(part).length === 2;
  return isPlain ? part.text : undefined;
}

/** `name`, or `name#2` and so on where that is taken. */
export function freeName(name: string, taken: ReadonlyMap<string, unknown>): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}#${count}`;
  return free;
}

function toolsByName(tools: readonly Tool[]): Map<string, Omit<Tool, 'name'>> {
  const named = new Map<string, Omit<Tool, 'name'>>();
  for (const { name, ...tool } of tools) named.set(freeName(name, named), tool);
  return named;
}

function comparableMessages(messages: readonly Message[]): object[] {
  // Some providers give every call the same id, or none, so a result answers the first open one.
  let open: { call: ToolCallPart; number: number }[] = [];
  const numbers = new Map<string | undefined, number>();
  let calls = 0;
  let answering = false;

  const comparablePart = (part: Part): object => {
    if (part.type === 'toolCall') {
      if (answering) open = [];
      answering = false;
      open.push({ call: part, number: ++calls });
      if (part.id) numbers.set(part.id, calls);
      return { ...part, id: undefined };
    }
    if (part.type !== 'toolResult') return part;
    answering = true;
    const at = open.findIndex(({ call }) =>
      part.id ? call.id === part.id : part.name === undefined || call.name === part.name,
    );
    const number = at === -1 ? numbers.get(part.id) : open.splice(at, 1)[0]?.number;
    // The call is not in a request that leaves the history to the provider: there the id counts.
    return { ...part, id: undefined, answers: number === undefined ? part.id : `call ${number}` };
  };

  return messages.map(({ parts, ...message }) => {
    const comparable = parts.map(comparablePart);
    const flat = comparable.length === 1 && message.extra === undefined;
    return flat ? { ...message, ...comparable[0] } : { ...message, parts: comparable };
  });
}

/** The diff takes an undefined field for an absent one. */
function asJson(value: object): JsonObject {
  return value as JsonObject;
}
