import type { ToolCallPart } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import { type Field, omit, textOf, unless } from '../../fields.ts';
import { argumentsText, callFields, readArguments, toolCallPart } from '../../model/tool-call.ts';

/** The items that ask the agent to do something, and the field that holds their arguments. */
const ARGUMENT_FIELDS = new Map<Field, string>([
  ['function_call', 'arguments'],
  ['custom_tool_call', 'input'],
  ['computer_call', 'action'],
  ['local_shell_call', 'action'],
  ['shell_call', 'action'],
  ['apply_patch_call', 'operation'],
]);

/** Null for any other item. A built-in tool is named after its type: `shell`, `computer`. */
export function decodeCall(item: JsonObject): ToolCallPart | null {
  const field = ARGUMENT_FIELDS.get(item.type);
  if (field === undefined) return null;
  const { type, call_id: id, name, status, ...rest } = omit(item, field, 'parsed_arguments');
  return toolCallPart(
    { id, name: name ?? textOf(type).replace(/_call$/, '') },
    field === 'arguments' ? readArguments(item[field]) : { args: item[field] ?? null },
    { type: unless('function_call', type), status: unless('completed', status), ...rest },
  );
}

export function encodeCall(part: ToolCallPart, position: number): JsonObject {
  const { type = 'function_call', ...rest } = callFields(part);
  const field = ARGUMENT_FIELDS.get(type) ?? 'arguments';
  const item: JsonObject = { type, status: 'completed', call_id: part.id ?? `call_${position}` };
  if (field === 'arguments' || field === 'input') item.name = part.name;
  if (type === 'computer_call') item.pending_safety_checks = [];
  if (field === 'arguments') item.arguments = argumentsText(part);
  else if (part.args !== null) item[field] = part.args;
  return { ...item, ...rest };
}
