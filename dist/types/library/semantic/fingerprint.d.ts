import type { ContentPart, MessageRole, SemanticRequest } from './types.js';
/** An ISO time with a zone, or Unix time from 2017 to 2033 in seconds or milliseconds. */
export declare const TIMESTAMP: RegExp;
/** The hash of agentcassette 0.1.0: tools and conversation, without the model or system prompt. */
export declare function defaultFingerprint(request: SemanticRequest): string;
/** Whether agentcassette gives a request this fingerprint, in 0.1.0 or in 0.1.1. */
export declare function isDefaultFingerprint(fingerprint: string, request: SemanticRequest): boolean;
export declare function explainDefaultFingerprint({ messages, tools }: SemanticRequest): {
    conversationRoles: MessageRole[];
    finalUserTurn: string;
    toolNames: string[];
};
export declare function textOfPart(part: ContentPart): string;
