import { formatCassette, readCassette } from '../format/cassette-file.ts';
import { type RecordingStore, withRecording } from './recording-store.ts';
import { cassettePath, type StateLayout } from './state-layout.ts';
import { updateFile } from './update-file.ts';

/** One cassette file for each contract. A damaged one is refused, and left as it is. */
export function diskStore(layout: Pick<StateLayout, 'cassettesDir'>): RecordingStore {
  const read: RecordingStore['read'] = (id) => readCassette(cassettePath(layout, id))?.trials ?? [];
  return {
    read,
    save: ({ id, name }, recording, options) =>
      updateFile(cassettePath(layout, id), () =>
        formatCassette({ contract: name, trials: withRecording(read(id), recording, options) }),
      ),
  };
}
