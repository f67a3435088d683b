/** Stretches of time, with overlaps counted once. Quick when they come roughly in order. */
export class TimeSpans {
  /** In order, and apart from one another. */
  readonly #spans: [from: number, to: number][] = [];
  #total = 0;

  get total(): number {
    return this.#total;
  }

  add(from: number, to: number): void {
    const end = this.#spans.findLastIndex(([start]) => start <= to) + 1;
    const begin = this.#spans.findLastIndex(([, stop]) => stop < from) + 1;
    const merged: [number, number] = [from, to];
    for (const [start, stop] of this.#spans.splice(begin, end - begin, merged)) {
      this.#total -= stop - start;
      merged[0] = Math.min(merged[0], start);
      merged[1] = Math.max(merged[1], stop);
    }
    this.#total += merged[1] - merged[0];
  }

  /** How much of the total lies after `moment`. */
  after(moment: number): number {
    return this.#spans
      .slice(this.#spans.findLastIndex(([, stop]) => stop <= moment) + 1)
      .reduce((sum, [start, stop]) => sum + stop - Math.max(start, moment), 0);
  }
}
