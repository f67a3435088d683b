import * as z from 'zod';
import { expecting, toolName } from '../../base/value-schemas.ts';
import { defineAssertion, notSupplied } from '../assertion.ts';
import { describeCalls, excerpt } from '../quote.ts';

export const mustOnlyCall = defineAssertion({
  schema: expecting('a list of tools, such as [search], or [] for none', z.array(toolName))
    .transform((names) => ({ names }))
    .describe('No other tool was called.'),
  spell: ({ names }) => `[${excerpt(names.join(', '))}]`,
  tools: ({ names }) => names,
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
