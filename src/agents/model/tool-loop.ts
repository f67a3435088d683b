import { plural } from '../../base/format.ts';
import type { ToolOutcome } from '../../types/injection.ts';
import { isCutOff, replyText } from '../../wire/model/reply-text.ts';
import type { ReportedTrace } from '../trace/reported-trace.ts';
import type { Chat, RequestedCall, Step } from './driver.ts';

export interface Loop {
  chat: Chat;
  maxSteps: number;
  signal: AbortSignal;
  runTool: (call: RequestedCall) => Promise<ToolOutcome>;
  warn: (message: string) => void;
}

/** Calls the model, and the tools it asks for, until it answers. */
export async function runToolLoop(input: string, loop: Loop): Promise<ReportedTrace> {
  const { chat, maxSteps, signal } = loop;
  chat.addInput(input);
  for (let steps = 1; ; steps++) {
    const step = await chat.next(signal);
    if (step.calls.length === 0 && !step.paused) return answerOf(step, loop.warn);
    const lastCall = step.calls.at(-1);
    if (lastCall && isCutOff(step.cutShortBy)) {
      return {
        output: visibleText(step),
        error: `the model's reply was cut off (${step.cutShortBy}) at a call to ${lastCall.name}, so none of its calls was run`,
      };
    }
    if (steps === maxSteps) {
      return {
        output: visibleText(step),
        error: `the model was still calling tools after ${plural(maxSteps, 'step')} (agentConfig.maxSteps)`,
      };
    }
    const results = [];
    // One at a time, so that tools which share state give the same results on replay.
    for (const call of step.calls) {
      signal.throwIfAborted();
      results.push({ call, outcome: await loop.runTool(call) });
    }
    if (results.length > 0) chat.addResults(results);
  }
}

function visibleText({ text }: Step): string {
  return replyText({ parts: [{ type: 'text', text }], finishReason: null, usage: null });
}

function answerOf(step: Step, warn: Loop['warn']): ReportedTrace {
  const output = visibleText(step);
  if (step.cutShortBy === undefined) return { output };
  // An empty answer would pass every assertion such as must_not_contain.
  if (output.trim() === '') return { error: `the model gave no answer (${step.cutShortBy})` };
  // A cut is reported from the traffic, as for any agent.
  if (!isCutOff(step.cutShortBy))
    warn(`An answer ended with "${step.cutShortBy}", and was checked as it stands.`);
  return { output };
}
