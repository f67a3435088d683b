import type { Cassette, CassetteStore } from '../types.ts';

export class MemoryCassetteStore implements CassetteStore {
  readonly cassettes = new Map<string, Cassette>();

  async exists(name: string): Promise<boolean> {
    return this.cassettes.has(name);
  }

  async read(name: string): Promise<Cassette> {
    const cassette = this.cassettes.get(name);
    if (cassette) return { ...cassette, turns: [...cassette.turns] };
    throw new Error(`There is no cassette "${name}" in this store. Record it first.`);
  }

  async write(cassette: Cassette): Promise<void> {
    this.cassettes.set(cassette.name, { ...cassette, turns: [...cassette.turns] });
  }

  async list(): Promise<string[]> {
    return [...this.cassettes.keys()].sort();
  }

  async remove(name: string): Promise<void> {
    this.cassettes.delete(name);
  }
}
