import * as z from 'zod';
import { expecting, toolName } from '../../base/value-schemas.ts';
import { defineAssertion, notSupplied } from '../assertion.ts';
import { describeCalls, excerpt } from '../quote.ts';

export const mustCallInOrder = defineAssertion({
  schema: expecting('a list of tools, such as [look_up, refund]', z.array(toolName).min(1))
    .transform((names) => ({ names }))
    .describe('These tools were called in this order; others may come between.'),
  spell: ({ names }) => `[${excerpt(names.join(', '))}]`,
  tools: ({ names }) => names,
  check({ names }, { toolsCalled }) {
    const expected = `calls in the order ${names.join(', ')}`;
    if (toolsCalled === null) return notSupplied(expected, 'tool calls');

    let position = -1;
    for (const [step, name] of names.entries()) {
      position = toolsCalled.indexOf(name, position + 1);
      if (position !== -1) continue;
      const early = toolsCalled.lastIndexOf(name);
      const what = early === -1 ? 'was never called' : `was not called after ${names[step - 1]}`;
      return {
        message: `expected ${expected}, but ${name} ${what}: ${describeCalls(toolsCalled)}`,
        call: early === -1 ? undefined : early,
      };
    }
    return null;
  },
});
