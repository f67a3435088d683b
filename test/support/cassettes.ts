import { basename, dirname } from 'node:path';
import { diskStore } from '../../src/recording/store/disk-store.ts';
import type { Recording, SaveOptions } from '../../src/recording/store/recording-store.ts';

export { readCassette } from '../../src/recording/format/cassette-file.ts';

/** Saves through the disk store, into the cassette at `path`, which ends in `.json`. */
export const saveTrial = (path: string, name: string, trial: Recording, options: SaveOptions) =>
  diskStore({ cassettesDir: dirname(path) }).save(
    { id: basename(path, '.json'), name },
    trial,
    options,
  );
