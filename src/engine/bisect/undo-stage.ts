import { isObject, mapValues, plainCopy } from '../../base/json.ts';
import type { GatewayCall } from '../../gateway/http/live-call.ts';
import { jsonOf, withJson } from '../../gateway/http/read-request.ts';
import type { Stage } from '../../gateway/stages/stage.ts';
import { formatPath, structuralDiff } from '../../matching/structural-diff.ts';
import type { Suspect } from '../../types/bisection.ts';
import type { ModelRequest, Part, Tool } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { modelIdentity, plainModel } from '../../wire/model/identity.ts';
import { readCall } from '../../wire/protocols.ts';
import { fieldOf, isHunk } from './suspects.ts';
import { undoHunks } from './undo-text.ts';
import { SETUP_WRITERS, textBlocks } from './write-setup.ts';

interface Sent<Body = JsonObject> {
  body: Body;
  url: URL;
  headers: Headers;
}

/** Where the AI SDK's gateway takes the model. */
const MODEL_HEADER = 'ai-language-model-id';

/**
 * Sends each model call as it would be without these edits. It comes before the recordings, so they
 * hold what the provider got. Whole fields are taken from the nearest of the `accepted` calls.
 */
export function undoStage(edits: readonly Suspect[], accepted: readonly ModelRequest[]): Stage {
  const hunks = edits.filter(isHunk);
  const fields = new Set(edits.flatMap((edit) => (isHunk(edit) ? [] : (fieldOf(edit.path) ?? []))));
  return (asked, next) => {
    const { request, wire } = asked;
    const { call } = wire;
    if (call.kind !== 'model' || edits.length === 0) return next(asked);
    const body = jsonOf(request);
    if (!isObject(body)) return next(asked);

    const sent = { body, url: new URL(request.url), headers: new Headers(request.headers) };
    const old = fields.size > 0 ? nearest(accepted, call) : undefined;
    if (old) putBack(fields, old, call, sent);
    const swapped = swapTexts(body, undoneTexts(call, hunks));
    return next(rewritten(asked, call, { ...sent, body: swapped }));
  };
}

const textsOf = (parts: readonly Part[]): string[] =>
  parts.flatMap((part) => (part.type === 'text' ? part.text : []));

/** Two tools may have one description, so a text is known by its tool too. */
const textKey = (text: string, tool?: JsonValue): string => JSON.stringify([tool, text]);

/** The request's texts that hold hunks, each with what it becomes. */
function undoneTexts(call: ModelRequest, hunks: readonly Suspect[]): Map<string, string> {
  const places: [place: string, texts: string[], tool?: string][] = [
    ['system', textsOf(call.system)],
    ...call.tools.map(({ name, description }): [string, string[], string] => [
      formatPath(['tools', name, 'description']),
      description === undefined ? [] : [description],
      name,
    ]),
    ...call.messages.map(({ parts }, at): [string, string[]] => [
      `messages[${at}]`,
      textsOf(parts),
    ]),
  ];
  return new Map(
    places.flatMap(([place, texts, tool]) => {
      const own = hunks.filter(({ path }) => path.startsWith(place));
      if (own.length === 0) return [];
      return texts.map((text) => [textKey(text, tool), undoHunks(text, own)] as const);
    }),
  );
}

/** Every API carries a text as one string, and a description beside its name, so this knows none of them. */
function swapTexts(
  value: JsonValue,
  texts: ReadonlyMap<string, string>,
  tool?: JsonValue,
): JsonValue {
  if (typeof value === 'string') return texts.get(textKey(value, tool)) ?? value;
  if (Array.isArray(value)) return value.map((item) => swapTexts(item, texts));
  if (!isObject(value)) return value;
  return mapValues(value, (item, key) =>
    swapTexts(item, texts, key === 'description' ? value.name : undefined),
  );
}

/** An agent may have several prompts, and a router must not get the tool that a specialist has lost. */
function nearest(accepted: readonly ModelRequest[], call: ModelRequest): ModelRequest | undefined {
  const wordsOf = ({ model, system, tools, messages }: ModelRequest): Set<string> =>
    new Set(JSON.stringify([model, system, tools, messages[0]]).split(/[\s"]+/));
  const words = wordsOf(call);
  const likeness = accepted.map((each) => {
    const theirs = [...wordsOf(each)];
    const shared = theirs.filter((word) => words.has(word)).length;
    // Of calls with one prompt, that at the same point, since `tool_choice` may differ by step.
    const apart = Math.abs(each.messages.length - call.messages.length);
    return each.api === call.api
      ? shared / (theirs.length + words.size - shared) - apart / 1e6
      : -1;
  });
  const best = accepted[likeness.indexOf(Math.max(...likeness))];
  return best?.api === call.api ? best : undefined;
}

function putBack(
  fields: ReadonlySet<string>,
  old: ModelRequest,
  call: ModelRequest,
  { body, url, headers }: Sent,
): void {
  const setupOf = (of: ModelRequest): JsonObject => modelIdentity({ ...of, messages: [] });
  const undone = structuralDiff(setupOf(old), setupOf(call))
    .map(({ path }) => ({
      path,
      field: fieldOf(formatPath(path[0] === 'toolOrder' ? ['toolOrder'] : path)),
    }))
    .filter(({ field }) => fields.has(field ?? ''));
  const writer = SETUP_WRITERS[call.api];
  const has = (section: string): boolean => undone.some(({ path }) => path[0] === section);

  if (has('system')) assign(body, writer?.system(textBlocks(old.system), body));
  if (has('model')) {
    if (typeof body.model === 'string') body.model = old.model;
    if (headers.has(MODEL_HEADER)) headers.set(MODEL_HEADER, old.model);
    url.pathname = url.pathname
      .replace(
        /(?<=\/model\/)[^/]+(?=\/(?:converse|invoke)[a-z-]*$)/,
        encodeURIComponent(plainModel(old.model)),
      )
      .replace(/(?<=\/(?:deployments|models|tunedModels|endpoints)\/)[^/:]+/, (id) =>
        id === call.model ? old.model : id,
      );
  }
  for (const { path, field } of undone) {
    const [section, key = '', inner = ''] = path.map(String);
    if (section !== 'params') continue;
    let value = old.params[key];
    if (field !== formatPath([section, key])) {
      const given = body[key] ?? call.params[key];
      value = plainCopy({
        ...(given as JsonObject),
        [inner]: (value as JsonObject)[inner],
      }) as JsonObject;
    }
    // Gemini takes its fields in snake_case too.
    assign(body, {
      [key.replace(/[A-Z]/g, (c) => `_${c.toLowerCase()}`)]: undefined,
      [key]: value,
    });
  }
  // Bedrock keeps its tools inside that parameter.
  const hasTools =
    has('tools') || has('toolOrder') || undone.some(({ path }) => path[1] === 'toolConfig');
  if (hasTools) assign(body, writer?.tools(oldTools(fields, old, call), body));
}

function oldTools(fields: ReadonlySet<string>, old: ModelRequest, call: ModelRequest): Tool[] {
  const isUndone = (...path: string[]): boolean => fields.has(formatPath(['tools', ...path]));
  const tools = call.tools.flatMap((tool) => {
    const was = old.tools.find(({ name }) => name === tool.name);
    if (!was) return isUndone(tool.name) ? [] : tool;
    const keys = (['description', 'schema', 'extra'] as const).filter((key) =>
      isUndone(tool.name, key),
    );
    return { ...tool, ...Object.fromEntries(keys.map((key) => [key, was[key]])) };
  });
  for (const [at, tool] of old.tools.entries()) {
    const isGone = !call.tools.some(({ name }) => name === tool.name);
    if (isGone && isUndone(tool.name)) tools.splice(at, 0, tool);
  }
  const place = (tool: Tool): number => old.tools.findIndex(({ name }) => name === tool.name);
  return fields.has('toolOrder') ? tools.sort((a, b) => place(a) - place(b)) : tools;
}

function assign(body: JsonObject, fields: object = {}): void {
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) delete body[key];
    else body[key] = plainCopy(value as JsonValue);
  }
}

function rewritten(
  { request: held, wire }: GatewayCall,
  { provider, address }: ModelRequest,
  { body, url, headers }: Sent<JsonValue>,
): GatewayCall {
  const request = withJson({ ...held, url, headers }, body);
  const { call } = readCall(request);
  return { request, wire: { ...wire, call: { ...call, address, ...(provider && { provider }) } } };
}
