// Pairs a trial's calls with those of an accepted recording, and keeps the differences that somebody
// made. An example, after edits to the prompt and to the tool:
//
//   accepted   "Be polite." -> find_order   result "paid" -> "Refunded."   "Thanks" -> "Bye."
//   now        "Be brief."  -> find_order   result "PAID" -> "Done."       "Thanks" -> "Bye."
//
// The first answers are the same, so the tool's result can only differ because the tool does. The
// second answers differ, and from there on the history is the model's doing, and is not compared.
import { isObject, parseJson } from '../../base/json.ts';
import { distanceOf } from '../../matching/explain/explain-miss.ts';
import type { CompareCalls } from '../../matching/match-call.ts';
import { type Difference, formatPath, structuralDiff } from '../../matching/structural-diff.ts';
import { collectTexts, mapAnswer } from '../../redaction/exchange-texts.ts';
import type { Contract } from '../../types/contract.ts';
import type { Answer, Call, Exchange, Message } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { soleText } from '../../wire/model/identity.ts';
import { STATE_PARAMS } from '../../wire/model/provider-state.ts';
import { inFormOf, protocolOf } from '../../wire/protocols.ts';

/** A call that got no answer is the last of its trial. */
export interface Step {
  call: Call;
  answer?: Answer;
}

export interface ChangedField extends Difference {
  /** The path, as people are shown it. */
  name: string;
  call: Call;
}

/** A shorter answer may be a label by which the agent chooses its next prompt. */
const SHORTEST_PROSE = 30;
/** A shorter text may be in a prompt by chance. */
const SHORTEST_QUOTE = 8;

/** What the contract has the user say, in order. */
export function writtenInputs({ messages = [], turns }: Contract): string[] {
  const earlier = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  return [...earlier, ...turns.map(({ input }) => input)];
}

export function compareTrial(
  accepted: readonly Exchange[],
  { steps, inputs }: { steps: readonly Step[]; inputs: readonly string[] },
  compare: CompareCalls,
): ChangedField[] {
  const unused = [...accepted];
  const fields: ChangedField[] = [];
  const quotes = { was: new Set<string>(), now: new Set<string>() };
  const same = (was: JsonObject, now: JsonObject): boolean =>
    compare(was, now).failures.length === 0;
  let inStep = true;

  for (const [at, step] of steps.entries()) {
    const partner = takePartner(unused, step.call);
    if (!partner) break;
    const call = inFormOf(partner.call, step.call);
    const [was, now] = [identityOf(partner.call), identityOf(call)];
    const differences = inStep
      ? compare(was, now).failures
      : compare(setupOf(was, quotes.was), setupOf(now, quotes.now)).failures;
    for (const difference of withoutEchoes(differences)) {
      const name = nameOf(difference, call, at === 0, inputs);
      if (name !== null) fields.push({ ...difference, name, call });
    }
    if (!step.answer) break;
    inStep &&= same(gistOf(partner.answer), gistOf(step.answer));
    if (inStep) continue;
    // On another route, the next call may be meant for another prompt.
    if (!same(routeOf(partner.answer), routeOf(step.answer))) break;
    for (const text of textsOf(partner.answer)) quotes.was.add(text);
    for (const text of textsOf(step.answer)) quotes.now.add(text);
  }
  return inStep ? fields : [...fields, ...laterInputs(accepted, steps, inputs, compare)];
}

const identityOf = (call: Call): JsonObject => protocolOf(call).identity(call);

/** The next recorded call of its kind, or the nearest of those that ran side by side with that. */
function takePartner(unused: Exchange[], call: Call): Exchange | undefined {
  const ofKind = unused.filter((each) => each.call.kind === call.kind);
  let [partner] = ofKind;
  if (!partner) return undefined;
  const endMs = partner.startMs + Math.max(partner.latencyMs, 1);
  const rivals = ofKind.filter(({ startMs }) => startMs < endMs).slice(0, 32);
  if (rivals.length > 1) {
    const now = identityOf(call);
    const distances = rivals.map((each) => distanceOf(structuralDiff(identityOf(each.call), now)));
    partner = rivals[distances.indexOf(Math.min(...distances))] ?? partner;
  }
  unused.splice(unused.indexOf(partner), 1);
  return partner;
}

/** What of a model call does not rest on earlier answers. A prompt may quote them. */
function setupOf({ messages, system, ...rest }: JsonObject, quotes: Set<string>): JsonObject {
  if (messages === undefined) return {};
  if (typeof system !== 'string') return system === undefined ? rest : { ...rest, system };
  const longestFirst = [...quotes].sort((a, b) => b.length - a.length);
  return {
    ...rest,
    system: longestFirst.reduce((text, quote) => text.replaceAll(quote, '<answer>'), system),
  };
}

function textsOf(answer: Answer): string[] {
  const texts = collectTexts((map) => mapAnswer(answer, map)).map((text) => text.trim());
  return texts.filter((text) => text.length >= SHORTEST_QUOTE);
}

function gistOf(answer: Answer): JsonObject {
  if (answer.kind !== 'reply') return { answer };
  const parts = answer.reply.parts.flatMap((part): JsonValue[] => {
    if (part.type === 'toolCall') return [{ name: part.name, args: part.args }];
    return part.type === 'text' || part.type === 'refusal' ? [part.text] : [];
  });
  return { parts };
}

/** What an agent may choose its next step by. */
function routeOf(answer: Answer): JsonObject {
  const parts = answer.kind === 'reply' ? answer.reply.parts : [];
  const tools = parts.flatMap((part) => (part.type === 'toolCall' ? part.name : []));
  const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const isProse = text.length >= SHORTEST_PROSE && !isObject(parseJson(text));
  return tools.length > 0 || isProse ? { tools } : { text };
}

/** A new or lost tool says all that the order of tools would. Otherwise the order is one edit. */
function withoutEchoes(differences: readonly Difference[]): Difference[] {
  const order = differences.filter(({ path }) => path[0] === 'toolOrder');
  const rest = differences.filter(({ path }) => path[0] !== 'toolOrder');
  const toolsChanged = rest.some(({ path }) => path[0] === 'tools' && path.length === 2);
  if (order.length === 0 || toolsChanged) return rest;
  const side = (key: 'expected' | 'actual'): JsonValue => order.map((each) => each[key] ?? null);
  const [expected, actual] = [side('expected'), side('actual')];
  return [...rest, { path: ['toolOrder'], kind: 'changed', expected, actual }];
}

/** Null for what only repeats the model's or the provider's own words. */
function nameOf(
  { path }: Difference,
  call: Call,
  isFirst: boolean,
  inputs: readonly string[],
): string | null {
  const [section, position, ...within] = path;
  if (section === 'params' && STATE_PARAMS.includes(String(position))) return null;
  const message =
    section === 'messages' && call.kind === 'model' && call.messages[Number(position)];
  if (!message || within.length === 0) return formatPath(path);
  if ((message.role === 'assistant' && !isFirst) || path.at(-1) === 'answers') return null;

  const part = message.parts[within[0] === 'parts' ? Number(within[1]) : 0];
  if (part?.type === 'toolResult') {
    const asked = call.messages
      .slice(0, Number(position))
      .flatMap(({ parts }) => parts)
      .findLast((each) => each.type === 'toolCall' && each.id === part.id);
    const tool = part.name ?? (asked?.type === 'toolCall' ? asked.name : 'tool');
    const field = within.slice(within[0] === 'parts' ? 2 : 0);
    return formatPath(['results', tool, ...field.slice(field[0] === 'content' ? 1 : 0)]);
  }
  const isInput = part?.type === 'text' && inputs.includes(part.text) && path.at(-1) === 'text';
  return isInput ? 'input' : formatPath(path);
}

/** The user's turns are the contract's, whatever the model answered in between. */
function laterInputs(
  accepted: readonly Step[],
  steps: readonly Step[],
  inputs: readonly string[],
  compare: CompareCalls,
): ChangedField[] {
  const textOf = ({ role, parts }: Message): string[] =>
    role === 'user' ? [soleText(parts) ?? []].flat() : [];
  const turnsOf = ({ call }: Step): string[] =>
    call.kind === 'model' ? call.messages.flatMap(textOf) : [];
  const [before, last] = [accepted.at(-1), steps.at(-1)];
  if (!before || !last) return [];
  const [was, now] = [turnsOf(before), turnsOf(last)];
  // An agent that writes messages of its own leaves no way to tell which are the user's.
  if (was.length !== inputs.length || now.some((text, at) => text !== inputs[at])) return [];
  return compare({ input: was.slice(0, now.length) }, { input: now }).failures.map((each) => ({
    ...each,
    name: 'input',
    call: last.call,
  }));
}
