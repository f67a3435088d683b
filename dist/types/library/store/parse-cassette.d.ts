import type { Cassette } from '../types.js';
/** Reads the text of a cassette file of either version. Text that is not JSON is a SyntaxError. */
export declare function parseCassette(text: string, expectedName?: string): Cassette;
/** Null when there is no such file. */
export declare function readCassetteFile(path: string, name: string): Cassette | null;
