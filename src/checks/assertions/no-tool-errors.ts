import * as z from 'zod';
import { expecting, toolName } from '../../base/value-schemas.ts';
import { callsNotSeen, defineAssertion } from '../assertion.ts';
import { excerpt, quote } from '../quote.ts';
import { isToolError } from '../tool-errors.ts';

export const noToolErrors = defineAssertion({
  schema: expecting(
    'true, false, or a list of tools, such as [refund]',
    z.union([z.boolean(), z.array(toolName).min(1)]),
  )
    .transform((given): { enforced: boolean; names?: string[] } =>
      Array.isArray(given) ? { enforced: true, names: given } : { enforced: given },
    )
    .describe("No tool's result is an error. A list limits it to those tools."),
  spell: ({ enforced, names }) => (names ? `[${excerpt(names.join(', '))}]` : String(enforced)),
  tools: ({ names = [] }) => names,
  check({ enforced, names }, trace) {
    if (!enforced) return null;
    const expected = 'no tool to fail';
    if (trace.toolsCalled === null) return callsNotSeen(expected, trace);
    const calls = trace.toolsCalled
      .map((name, call) => ({ args: undefined, ...trace.toolCalls?.[call], name, call }))
      .filter(({ name }) => names?.includes(name) ?? true);

    const failed = calls.find(isToolError);
    if (failed) {
      const message = `expected ${expected}, but ${failed.name} gave ${quote(failed.result)}`;
      return { message, call: failed.call };
    }
    const unseen = calls.find(({ result }) => result === undefined);
    if (!unseen) return null;
    return {
      message: `expected ${expected}, but no result of ${unseen.name} was seen. If it never gives the model one, report it in the agent's trace, or list the other tools, as in no_tool_errors: [refund].`,
      call: unseen.call,
    };
  },
});
