import type { Cassette, CassetteStore } from '../types.js';
export declare class MemoryCassetteStore implements CassetteStore {
    readonly cassettes: Map<string, Cassette>;
    exists(name: string): Promise<boolean>;
    read(name: string): Promise<Cassette>;
    write(cassette: Cassette): Promise<void>;
    list(): Promise<string[]>;
    remove(name: string): Promise<void>;
}
