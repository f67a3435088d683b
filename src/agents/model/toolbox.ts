import { resolve } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { isObject, plainCopy } from '../../base/json.ts';
import type { ToolOutcome } from '../../types/injection.ts';
import type { JsonValue } from '../../types/json.ts';
import type { TrialContext } from '../../types/trace.ts';
import { withDigits } from '../../wire/exact-numbers.ts';
import type { AgentSetting } from '../agent.ts';
import type { ModelConfig } from '../config-schemas.ts';
import type { Host } from '../in-process/host.ts';
import { lookUpResult } from '../tool-results.ts';
import type { RequestedCall } from './driver.ts';

type ToolHandler = (args: unknown, context: TrialContext) => unknown;

/** `callHandler` runs the user's code as part of the trial. */
export type Toolbox = (
  call: RequestedCall,
  callHandler: (work: (context: TrialContext) => Promise<ToolOutcome>) => Promise<ToolOutcome>,
) => Promise<ToolOutcome>;

/** Answers a call from `toolResults`, else from `toolHandlers`, else with a neutral success. */
export async function loadToolbox(
  { toolResults, toolHandlers }: ModelConfig,
  host: Host,
  { dir, warn }: AgentSetting,
): Promise<Toolbox> {
  const handlers =
    toolHandlers === undefined
      ? undefined
      : handlersOf(await host.load(resolve(dir, toolHandlers)));
  if (handlers?.size === 0) {
    throw new InputError({
      file: toolHandlers,
      message: 'exports no function. toolHandlers needs one for each tool, under its name.',
    });
  }

  return async ({ name, args: given }, callHandler) => {
    if (given === undefined) return { error: 'The arguments were not valid JSON.' };
    // A copy too: the history must not change with what a handler does.
    const args = withDigits(given);
    const outcome = lookUpResult(toolResults, name, args);
    if (outcome) return outcome;
    const handler = handlers?.get(name);
    if (!handler) {
      warn(
        toolResults && Object.hasOwn(toolResults, name)
          ? `No "when" of toolResults.${name} fits a call, so the tool returned {"ok":true}. End the list with an item that has no "when".`
          : `The tool ${name} has no result, so it returned {"ok":true}. Give it one in toolResults or toolHandlers.`,
      );
      return { result: { ok: true } };
    }
    return callHandler(async (context) => {
      try {
        const result = await handler(args, context);
        return { result: plainCopy(result ?? null) as JsonValue };
      } catch (thrown) {
        warn(`The handler of ${name} threw, and the model was told so: ${messageOf(thrown)}`);
        return { error: messageOf(thrown) };
      }
    });
  };
}

function handlersOf(exports: Record<string, unknown>): Map<string, ToolHandler> {
  const all = { ...(isObject(exports.default) ? exports.default : {}), ...exports };
  return new Map(
    Object.entries(all).filter(
      (entry): entry is [string, ToolHandler] =>
        entry[0] !== 'default' && typeof entry[1] === 'function',
    ),
  );
}
