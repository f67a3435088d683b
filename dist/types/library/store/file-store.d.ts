import type { Cassette, CassetteStore } from '../types.js';
export declare const DEFAULT_DIRECTORY = ".agentcassette/cassettes";
export declare const OWNER_ONLY = 384;
/** Keeps each cassette in `<directory>/<name>.json`. */
export declare class FileCassetteStore implements CassetteStore {
    /** Absolute. */
    readonly directory: string;
    constructor(directory?: string);
    pathFor(name: string): string;
    exists(name: string): Promise<boolean>;
    read(name: string): Promise<Cassette>;
    write(cassette: Cassette): Promise<void>;
    list(): Promise<string[]>;
    remove(name: string): Promise<void>;
}
/** The names of a folder's JSON files, sorted, without the extension. */
export declare function namesIn(directory: string): string[];
