import type { CassetteSettings } from '../types/contract.js';
import type { Environment } from '../types/environment.js';
import { type Scanner } from './hide-values.js';
/** Given to agents for a missing key. It counts as a secret, so it matches the recorded key. */
export declare const DUMMY_KEY = "agentspec-placeholder-key";
export interface Redactor {
    /** A short or ordinary value, such as `ollama`, is passed over: hiding it would shred text. */
    addSecret(value: string): void;
    /** The same, for a value that a key variable holds. */
    addKey: (value: string) => void;
    /** Whether a value is surely a key: a key variable holds it, or it has a well-known shape. */
    isKey: (value: string) => boolean;
    /** Text that is fit to be shown. */
    mask(text: string): string;
    maskJson<T>(value: T): T;
    /** Masks the values that `walk` picks, as one. It may be called twice. */
    maskWithin<T>(walk: (mask: <Value>(value: Value) => Value) => T): T;
    createScanner(): Scanner;
}
/** One for a run. It learns the values of the variables that are named like keys. */
export declare function createRedactor({ redact }: Pick<CassetteSettings, 'redact'>, env: Environment): Redactor;
