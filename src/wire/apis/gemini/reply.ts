import type { ModelReply } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  fieldsWhere,
  isAbsent,
  isBlank,
  objectOf,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  withoutBlanks,
} from '../../fields.ts';
import { count, readUsage, type UsageRules, writeUsage } from '../../model/usage.ts';
import { decodePart, encodePart } from './parts.ts';

/** Gemini counts thoughts and the input of its own tools apart, and leaves out a count of 0. */
const USAGE: UsageRules = {
  total: (given) =>
    isAbsent(given.promptTokenCount ?? given.candidatesTokenCount ?? given.totalTokenCount)
      ? null
      : totalOf(given),
  counts: ({ input, output }, breakdown) =>
    fieldsWhere(
      {
        promptTokenCount: input - count(breakdown.toolUsePromptTokenCount),
        candidatesTokenCount: output - count(breakdown.thoughtsTokenCount),
        totalTokenCount: input + output,
      },
      (value, key) => value !== 0 || key === 'totalTokenCount',
    ),
};

function totalOf(given: JsonObject): { input: number; output: number } {
  const output = count(given.candidatesTokenCount) + count(given.thoughtsTokenCount);
  const input = given.promptTokenCount ?? count(given.totalTokenCount) - output;
  return { input: Math.max(0, count(input)) + count(given.toolUsePromptTokenCount), output };
}

export function isBlocked(response: JsonObject): boolean {
  return !isBlank(objectOf(response.promptFeedback).blockReason);
}

export function decodeReply(response: JsonObject): ModelReply {
  const { candidates, usageMetadata, responseId, modelVersion, ...rest } = response;
  const [first, ...otherCandidates] = objectsOf(candidates);
  if (!first && !isBlocked(response)) throw new ShapeError('no candidates');
  const { content, finishReason: reason, ...candidate } = omit(first ?? {}, 'index');
  const { usage, breakdown } = readUsage(usageMetadata, USAGE);
  return {
    parts: objectsOf(objectOf(content).parts).map(decodePart),
    finishReason: typeof reason === 'string' || typeof reason === 'number' ? reason : null,
    usage,
    ...optionalText('id', responseId),
    ...optionalText('model', modelVersion),
    ...extraOf({ ...rest, candidate: withoutBlanks(candidate), otherCandidates, usage: breakdown }),
  };
}

export function encodeReply(reply: ModelReply): JsonObject {
  const { candidate, otherCandidates, ...rest } = omit(reply.extra ?? {}, 'usage');
  const first = defined({
    content: withoutBlanks({ role: 'model', parts: reply.parts.map(encodePart) }),
    finishReason: reply.finishReason ?? undefined,
    index: 0,
    ...objectOf(candidate),
  });
  const unanswered = isBlocked(rest) && reply.parts.length === 0 && reply.finishReason === null;
  return defined({
    candidates: unanswered ? undefined : [first, ...objectsOf(otherCandidates)],
    ...rest,
    usageMetadata: writeUsage(reply, USAGE),
    modelVersion: reply.model,
    responseId: reply.id,
  });
}
