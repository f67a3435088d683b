import { unzipSync } from 'fflate';
import { InputError, messageOf } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';
import { isObject, parseJson } from '../../base/json.ts';
import { MAX_STORED_BYTES } from '../../base/stored-file.ts';
import { type ContractCassette, parseCassetteText } from '../../recording/format/cassette-file.ts';
import { START_UP } from '../../recording/store/recording-store.ts';
import { isSafeId } from '../../spec/contract-id.ts';

const MANIFEST = 'manifest.json';
const MAX_UNPACKED_BYTES = 1024 * MIB;

/**
 * The cassettes of a spec in an artifact, each with the id of its contract. `folder` is their place
 * in a state folder. Nothing is unpacked to the disk, so no path or link in the archive is followed.
 */
export function readArtifact(
  { name, zip }: { name: string; zip: Uint8Array },
  { spec, folder }: { spec: string; folder: string },
): [string, ContractCassette][] {
  const prefix = `state/${folder}/`;
  const idOf = (path: string): string | null => {
    const id = path.slice(prefix.length, -'.json'.length);
    return path === `${prefix}${id}.json` && (isSafeId(id) || id === START_UP.id) ? id : null;
  };
  let total = 0;
  try {
    const files = unzipSync(zip, {
      filter({ name: path, size, originalSize }) {
        if (path !== MANIFEST && idOf(path) === null) return false;
        const bytes = Math.max(size, originalSize);
        total += bytes;
        if (bytes > MAX_STORED_BYTES || total > MAX_UNPACKED_BYTES)
          throw new Error('it is too large');
        return true;
      },
    });
    const textOf = (path: string): string => new TextDecoder().decode(files[path]);
    const manifest = parseJson(textOf(MANIFEST));
    if (!isObject(manifest) || manifest.spec !== spec) return [];
    return Object.keys(files).flatMap((path): [string, ContractCassette][] => {
      const id = idOf(path);
      return id === null ? [] : [[id, parseCassetteText(textOf(path), path)]];
    });
  } catch (cause) {
    // The usual way out of a damaged cassette does not apply here.
    const reason = messageOf(cause).replace(/\.( Restore it from git.*)?$/, '');
    throw new InputError(
      `The artifact ${name} cannot be used: ${reason}. Nothing was stored. Run the workflow again.`,
      {
        cause,
      },
    );
  }
}
