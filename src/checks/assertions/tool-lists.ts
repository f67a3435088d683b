import * as z from 'zod';
import { expecting, toolName } from '../../base/value-schemas.ts';
import { callsNotSeen, defineAssertion, noteOnResult } from '../assertion.ts';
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
  check({ names }, trace) {
    const { toolsCalled } = trace;
    const expected = `calls in the order ${names.join(', ')}`;
    if (toolsCalled === null) return callsNotSeen(expected, trace);

    let position = -1;
    for (const [step, name] of names.entries()) {
      // The model asks for the calls of one reply before it has seen the result of any.
      let from = position + 1;
      while (trace.withPrevious?.[from]) from += 1;
      const tooSoon = toolsCalled.indexOf(name, position + 1);
      position = toolsCalled.indexOf(name, from);
      if (position !== -1) continue;
      if (tooSoon !== -1) {
        return {
          message: `expected ${expected}, but the model asked for ${name} in the same reply as ${names[step - 1]}, before it had that result`,
          call: tooSoon,
        };
      }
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
  check({ names }, trace) {
    const { toolsCalled } = trace;
    const expected = names.length === 0 ? 'no tool call' : `calls to ${names.join(', ')} only`;
    if (toolsCalled === null) return callsNotSeen(expected, trace);

    const isOther = (name: string): boolean => !names.includes(name);
    const call = toolsCalled.findIndex(isOther);
    if (call === -1) return null;
    const others = [...new Set(toolsCalled.filter(isOther))];
    return {
      message: `expected ${expected}, but ${describeCalls(others)}${others.length === 1 ? noteOnResult(trace, call) : ''}`,
      call,
    };
  },
});
