import { type Redactor } from '../../redaction/redactor.js';
import type { Environment } from '../../types/environment.js';
import type { RedactionContext, RedactionOptions, RedactionRule } from '../types.js';
/** Secrets in text, email addresses and phone numbers are found besides, and are no rules. */
export declare const defaultRedactionRules: readonly RedactionRule[];
/** A copy of a JSON value, masked as a cassette's requests are. */
export declare function redact<T>(value: T, options?: RedactionOptions): T;
export declare function redactorFor({ includeDefaults }: RedactionOptions, env: Environment): Redactor;
/** What the redactor finds by its key, and can restore on replay. */
export declare function isNamedSecret({ key, value }: RedactionContext): boolean;
