import { lookUp } from '../../base/collections.ts';
import type { Write } from '../../base/divert-writes.ts';
import { LineBuffer } from '../../base/line-buffer.ts';

/** What users' code prints, on its way to this process's own output. */
export interface MaskedOutput {
  /** Each `write` stands for one stream. */
  print: (chunk: string | Uint8Array, write: Write) => void;
  /** Passes on the unfinished lines, and holds none back from now on. */
  end(): void;
}

/** Passes on whole lines, since an agent that prints a stream splits a key over two writes. */
export function maskOutput(mask: (text: string) => string): MaskedOutput {
  const streams = new Map<Write, LineBuffer>();
  let ended = false;
  return {
    print(chunk, write) {
      const lines = lookUp(streams, write, () => new LineBuffer());
      const text = lines.add(chunk) + (ended ? lines.takeRest() : '');
      if (text !== '') write(mask(text));
    },
    end() {
      ended = true;
      for (const [write, lines] of streams) {
        const rest = lines.takeRest();
        if (rest !== '') write(`${mask(rest)}\n`);
      }
      streams.clear();
    },
  };
}
