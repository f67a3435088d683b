import * as z from 'zod';
import { expecting, toolName } from '../../base/value-schemas.ts';
import { defineAssertion, notSupplied } from '../assertion.ts';
import { describeCalls, excerpt } from '../quote.ts';

const namingTools = {
  spell: ({ names }: { names: string[] }) => `[${excerpt(names.join(', '))}]`,
  tools: ({ names }: { names: string[] }) => names,
};

export const mustCallInOrder = defineAssertion({
  schema: expecting('a list of tools, such as [look_up, refund]', z.array(toolName).min(1))
    .transform((names) => ({ names }))
    .describe('These tools were called in this order; others may come between.'),
  ...namingTools,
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

export const mustOnlyCall = defineAssertion({
  schema: expecting('a list of tools, such as [search], or [] for none', z.array(toolName))
    .transform((names) => ({ names }))
    .describe('No other tool was called.'),
  ...namingTools,
  check({ names }, { toolsCalled }) {
    const expected = names.length === 0 ? 'no tool call' : `calls to ${names.join(', ')} only`;
    if (toolsCalled === null) return notSupplied(expected, 'tool calls');

    const isOther = (name: string): boolean => !names.includes(name);
    const call = toolsCalled.findIndex(isOther);
    if (call === -1) return null;
    const others = [...new Set(toolsCalled.filter(isOther))];
    return { message: `expected ${expected}, but ${describeCalls(others)}`, call };
  },
});
