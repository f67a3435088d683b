import { hash } from 'node:crypto';
import { canonicalJson } from '../../base/json.ts';
import type { ContentPart, MessageRole, SemanticRequest } from './types.ts';

/** An ISO time with a zone, or Unix time from 2017 to 2033 in seconds or milliseconds. */
export const TIMESTAMP =
  /\b\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)\b|\b1[5-9]\d{8}(?:\d{3})?\b/g;

/** The hash of agentcassette 0.1.0: tools and conversation, without the model or system prompt. */
export function defaultFingerprint(request: SemanticRequest): string {
  return fingerprintWith(request, {});
}

/** Whether agentcassette gives a request this fingerprint, in 0.1.0 or in 0.1.1. */
export function isDefaultFingerprint(fingerprint: string, request: SemanticRequest): boolean {
  const systemInstructions = request.messages
    .filter(({ role }) => role === 'system')
    .map(({ content }) => normalText(content));
  return (
    fingerprint === defaultFingerprint(request) ||
    fingerprint === fingerprintWith(request, { model: request.model ?? null, systemInstructions })
  );
}

export function explainDefaultFingerprint({ messages, tools }: SemanticRequest): {
  conversationRoles: MessageRole[];
  finalUserTurn: string;
  toolNames: string[];
} {
  return {
    conversationRoles: messages.map(({ role }) => role),
    finalUserTurn: normalText(messages.findLast(({ role }) => role === 'user')?.content ?? []),
    toolNames: tools.map(({ name }) => name),
  };
}

function fingerprintWith({ messages, tools }: SemanticRequest, more: object): string {
  const lastUser = messages.findLastIndex(({ role }) => role === 'user');
  const hashed = {
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description: description && normalize(description),
      inputSchema,
    })),
    shape: messages.map(({ role, content, name, toolCallId }) => ({
      role,
      content: content.map(({ type }) => type),
      name,
      toolCallId,
    })),
    decisionHistory: messages.flatMap(
      ({ role, content, toolCalls = [], name, toolCallId }, index) =>
        role === 'system' || index === lastUser
          ? []
          : { index, role, content: normalText(content), toolCalls, name, toolCallId },
    ),
    semanticFinalUserTurn: normalText(messages[lastUser]?.content ?? []),
    ...more,
  };
  return `sha256:${hash('sha256', canonicalJson(hashed))}`;
}

export function textOfPart(part: ContentPart): string {
  if (part.type === 'text') return part.text;
  return part.type === 'json' ? canonicalJson(part.value) : `[image:${part.source}]`;
}

function normalText(content: readonly ContentPart[]): string {
  return normalize(content.map(textOfPart).join('\n'));
}

function normalize(text: string): string {
  return text.normalize('NFKC').replace(TIMESTAMP, '<timestamp>').replace(/\s+/g, ' ').trim();
}
