import type { JsonObject } from '../../types/json.js';
import type { EventStream, Framing } from '../model/codec.js';
export interface ParsedStream extends EventStream {
    /** An event's JSON stops short. */
    broken: boolean;
}
/** Null when the text holds no server-sent event. */
export declare function readEvents(text: string): ParsedStream | null;
export declare function writeDataEvents(events: JsonObject[]): string;
export declare function serverSent(write: (events: JsonObject[]) => string): Framing;
export declare function writeNamedEvents(events: JsonObject[], nameKey?: string): string;
