import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFailure } from '../base/files.ts';
import type { Step } from './trace.ts';

/** Each entry begins with two numbers: where the trace's entry before it lies, and its own length. */
const NUMBER_BYTES = 6;
const NONE = -1;

type Entry = { file: string; step: Step };

/**
 * The spans of a trace may lie anywhere in an export, so their steps wait on disk until all is
 * read. They are not yet redacted, so the file loses its name at once, and goes with the process.
 */
export class StepStore {
  readonly #path = join(tmpdir(), `agentspec-${randomUUID()}`);
  readonly #lastOf = new Map<string, number>();
  #handle: number | undefined;
  #size = 0;

  add(traceId: string, entry: Entry): void {
    const bytes = Buffer.from(' '.repeat(2 * NUMBER_BYTES) + JSON.stringify(entry));
    bytes.writeIntLE(this.#lastOf.get(traceId) ?? NONE, 0, NUMBER_BYTES);
    bytes.writeIntLE(bytes.length - 2 * NUMBER_BYTES, NUMBER_BYTES, NUMBER_BYTES);
    try {
      if (this.#handle === undefined) {
        this.#handle = openSync(this.#path, 'wx+', 0o600);
        unlinkSync(this.#path);
      }
      writeFileSync(this.#handle, bytes);
    } catch (cause) {
      throw writeFailure(this.#path, cause);
    }
    this.#lastOf.set(traceId, this.#size);
    this.#size += bytes.length;
  }

  /** In the order in which they began to come. `file` is that of the first span. */
  *traces(): Generator<{ id: string; file: string; steps: Step[] }> {
    for (const [id, last] of this.#lastOf) {
      const entries: Entry[] = [];
      for (let at = last; at !== NONE;) {
        const head = this.#read(at, 2 * NUMBER_BYTES);
        const body = this.#read(at + head.length, head.readIntLE(NUMBER_BYTES, NUMBER_BYTES));
        entries.push(JSON.parse(body.toString()) as Entry);
        at = head.readIntLE(0, NUMBER_BYTES);
      }
      entries.reverse();
      yield { id, file: entries[0]?.file ?? '', steps: entries.map(({ step }) => step) };
    }
  }

  close(): void {
    if (this.#handle !== undefined) closeSync(this.#handle);
  }

  #read(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#handle ?? NONE, bytes, 0, length, position);
    return bytes;
  }
}
