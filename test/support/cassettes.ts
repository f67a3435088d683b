import { formatCassette, readCassette } from '../../src/recording/format/cassette-file.ts';
import { afterSettling, type Recording } from '../../src/recording/store/recording-store.ts';
import { updateFile } from '../../src/recording/store/update-file.ts';

export { readCassette };

/** Puts a trial into the cassette at `path`, under its lock. */
export const saveTrial = (
  path: string,
  contract: string,
  trial: Recording,
  { dropOthers }: { dropOthers: boolean },
) =>
  updateFile(path, () => {
    const supersedes = dropOthers ? () => true : undefined;
    const settlement = { used: [trial], forCassette: true, supersedes };
    const trials = afterSettling(readCassette(path)?.trials ?? [], settlement);
    return formatCassette({ contract, trials });
  });
