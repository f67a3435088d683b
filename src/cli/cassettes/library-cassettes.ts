import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDefaultFingerprint } from '../../library/semantic/fingerprint.ts';
import { namesIn } from '../../library/store/file-store.ts';
import { readCassetteFile } from '../../library/store/parse-cassette.ts';
import type { Cassette } from '../../library/types.ts';
import { type Contents, type Entry, NO_CONTENTS, readEntry, totalsOf } from './entry.ts';

export function libraryEntries(directory: string): Entry[] {
  return namesIn(directory).map((name) => {
    const file = join(directory, `${name}.json`);
    return readEntry('library', name, file, () => {
      const cassette = readCassetteFile(file, name);
      return cassette ? contentsOf(cassette) : NO_CONTENTS;
    });
  });
}

function contentsOf({ schemaVersion, turns, metadata, updatedAt }: Cassette): Contents {
  const spent = turns.map(({ response: { usage } }) => ({
    usage: usage ? { input: usage.inputTokens, output: usage.outputTokens } : null,
    cost: usage?.costUsd ?? null,
  }));
  const storesDefault = schemaVersion === 1 && metadata?.fingerprint !== 'custom';
  const stale = storesDefault
    ? turns.filter(({ fingerprint, request }) => !isDefaultFingerprint(fingerprint, request))
    : [];
  return {
    ...totalsOf(spent),
    provider: typeof metadata?.provider === 'string' ? metadata.provider : null,
    updatedAt,
    staleTurns: stale.map(({ index }) => index),
  };
}

/** Those of `names` that no JavaScript or TypeScript file below the working directory holds. */
export async function unmentioned(names: readonly string[]): Promise<Set<string>> {
  const missing = new Set(names);
  if (missing.size === 0) return missing;
  const { glob } = await import('tinyglobby');
  const files = await glob('**/*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}', {
    dot: true,
    ignore: ['**/node_modules/**', '**/.git/**'],
  });
  for (const file of files) {
    for (const [word] of readFileSync(file, 'latin1').matchAll(/[a-z\d][a-z\d._-]*/g)) {
      missing.delete(word);
      if (word.endsWith('.json')) missing.delete(word.slice(0, -'.json'.length));
    }
    if (missing.size === 0) break;
  }
  return missing;
}
