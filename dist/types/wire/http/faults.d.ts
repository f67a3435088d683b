import type { JsonValue } from '../../types/json.js';
import { type Field } from '../fields.js';
/** A response that says nothing about the agent, and so is never recorded. */
export interface ProviderFault {
    /** `rejected`: trying again cannot help, though other calls may work, as with an unknown model. */
    kind: 'key' | 'quota' | 'rate-limit' | 'outage' | 'cut' | 'rejected';
    message: string;
    /** When the body says. */
    retryAfterMs?: number;
    /** A refusal that may be the agent's doing after all. */
    unclear?: true;
}
/** Null for a refusal that the agent's own request is known to have caused, which is recorded. */
export declare function faultOfStatus(status: number, body: JsonValue): ProviderFault | null;
/** The fault that a body or an event reports in spite of a status of success, if any. */
export declare function faultWithin(payload: Field): ProviderFault | null;
export declare function cutShort(): ProviderFault;
export declare function notAReply(text: string): ProviderFault;
