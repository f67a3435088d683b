import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { writeFailure } from '../../base/files.ts';
import { formatCassette, readCassette } from '../format/cassette-file.ts';
import { currentBranch, wentWithBranch } from './branches.ts';
import { LocalFolder, type Notes, recordingsIn } from './local-folder.ts';
import { afterSettling, type Recording, revisionOf, type Settlement } from './recording-store.ts';
import { cassettePath, type StateLayout } from './state-layout.ts';
import { updateFile } from './update-file.ts';

/** What only the whole store knows, for a settlement. */
export interface Surroundings {
  /** The contract's name. */
  name: string;
  /** The files of this run's trials, which need not be read back. */
  saved: ReadonlyMap<string, Recording>;
  /** Recordings that sources hand in. */
  handedIn(): Recording[];
  isAccepted: (recordingId: string) => boolean;
}

interface Held {
  path: string;
  kind: string;
  recordings: Recording[];
}

const idsOf = (recordings: readonly Recording[]): string[] => recordings.map(({ id }) => id);

function holdsAll(holder: readonly Recording[], wanted: readonly Recording[]): boolean {
  const byId = new Map(holder.map((recording) => [recording.id, recording]));
  return wanted.every((recording) => {
    const held = byId.get(recording.id);
    return held === recording || (held && revisionOf(held) === revisionOf(recording));
  });
}

/** One contract's cassette and its local folder, for one model. */
export class ContractFiles {
  readonly path: string;
  readonly local: LocalFolder;
  readonly #layout: StateLayout;

  constructor(layout: StateLayout, contractId: string) {
    this.#layout = layout;
    this.path = cassettePath(layout, contractId);
    this.local = new LocalFolder(layout, contractId);
  }

  /** A damaged cassette is refused, and left as it is. */
  cassette(): Recording[] {
    const trials = readCassette(this.path)?.trials ?? [];
    const overruled = new Set(this.local.overruled());
    return trials.filter(({ id }) => !overruled.has(id));
  }

  wasDeleted(): boolean {
    if (existsSync(this.path)) return false;
    const { hadCassette, branch } = this.local.notes();
    return hadCassette && !(branch && wentWithBranch(this.#layout, this.path, branch));
  }

  /** The local candidates, newest first. */
  kept(): Recording[] {
    if (this.wasDeleted()) return [];
    const redrawn = new Set(this.local.notes().redrawn);
    return this.#held()
      .flatMap(({ recordings }) => recordings)
      .filter(({ id }) => !redrawn.has(id));
  }

  /** What the latest run kept out of the cassette, unless the cassette has been written since. */
  unwritten(): Recording[] {
    const latest = this.local.files().find(({ kind }) => kind === 'run');
    const changedAt = (path: string): number =>
      statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (!latest || changedAt(latest.path) < changedAt(this.path) || this.wasDeleted()) return [];
    return recordingsIn(latest.path);
  }

  find(recordingId: string): Recording | undefined {
    for (const { path } of [this, ...this.local.files()]) {
      const found = recordingsIn(path).find(({ id }) => id === recordingId);
      if (found) return found;
    }
    return undefined;
  }

  /** Comes before any new file, so that a deleted cassette's draw stays away once there is a new one. */
  async noteDeletion(): Promise<void> {
    if (!this.wasDeleted()) return;
    const redrawn = this.#held().flatMap(({ recordings }) => idsOf(recordings));
    await this.local.note({ hadCassette: false, redrawn });
  }

  /** Makes recordings from elsewhere the first of the local candidates. */
  async add(contract: string, trials: Recording[]): Promise<void> {
    await this.noteDeletion();
    const same = this.#held().filter(
      ({ kind, recordings }) => kind === 'run' && holdsAll(trials, recordings),
    );
    await this.local.add('run', formatCassette({ contract, trials }));
    this.local.remove(same.map(({ path }) => path));
    await this.local.note(this.#sighting());
  }

  /** Moves the cassette into the local folder. */
  async retire(): Promise<void> {
    await this.local.add('displaced', readFileSync(this.path, 'utf8'));
    await this.local.note({ hadCassette: false });
    try {
      rmSync(this.path, { force: true });
    } catch (cause) {
      throw writeFailure(this.path, cause);
    }
  }

  async settle(settlement: Settlement, around: Surroundings): Promise<void> {
    const { used, supersedes, forCassette, borrowed = [] } = settlement;
    await this.noteDeletion();
    const held = this.#held(around.saved);
    if (supersedes) await this.#supersede(settlement, held, around);

    let cassette: Recording[] = [];
    if (forCassette) {
      await updateFile(this.path, async () => {
        const next = await this.#nextCassette(settlement, held, around);
        cassette = next.trials;
        return next.text;
      });
      await this.local.overrule([]);
    }

    // What is left over goes into one file, where a value that its trials share is stored once.
    const inCassette = holdsAll(cassette, used);
    const isNew = (): boolean =>
      borrowed.length > 0 || held.some(({ path }) => around.saved.has(path));
    const bundled = !inCassette && isNew();
    if (bundled)
      await this.local.add('run', formatCassette({ contract: around.name, trials: used }));
    // A displaced cassette stays until it is put back, since only its own bytes can undo an edit.
    const needless = held.filter(({ kind, recordings }) =>
      kind === 'displaced'
        ? recordings.length === cassette.length && holdsAll(cassette, recordings)
        : holdsAll(bundled ? used : cassette, recordings),
    );
    this.local.remove(needless.map(({ path }) => path));
    if (borrowed.length > 0 || this.local.files().length > 0) {
      await this.local.note({ borrowed, ...this.#sighting() });
    }
  }

  async #supersede(
    { used, supersedes, forCassette }: Settlement,
    held: readonly Held[],
    around: Surroundings,
  ): Promise<void> {
    const drawn = new Set(idsOf(used));
    const redrawnOf = (recordings: Recording[]): string[] =>
      idsOf(recordings.filter((older) => !drawn.has(older.id) && supersedes?.(older)));
    const ofCassette = redrawnOf(this.cassette());
    const others = [...held.flatMap(({ recordings }) => recordings), ...around.handedIn()];
    await this.local.note({ redrawn: [...ofCassette, ...redrawnOf(others)] });
    if (!forCassette) await this.local.overrule([...this.local.overruled(), ...ofCassette]);
  }

  /** The text is null if the file can stay. What the file would lose is kept first. */
  async #nextCassette(
    settlement: Settlement,
    held: readonly Held[],
    { name, isAccepted }: Surroundings,
  ): Promise<{ trials: Recording[]; text: string | null }> {
    const before = readCassette(this.path)?.trials ?? [];
    const overruled = new Set(this.local.overruled());
    const redrawn = new Set(this.local.notes().redrawn);
    let trials = afterSettling(
      before.filter(({ id }) => !overruled.has(id)),
      settlement,
    );
    if (trials.length === before.length && holdsAll(before, trials)) return { trials, text: null };

    // An edit was undone: the cassette from before it comes back as it was.
    const earlier = held.find(
      ({ kind, recordings }) =>
        kind === 'displaced' &&
        holdsAll(recordings, settlement.used) &&
        !recordings.some(({ id }) => redrawn.has(id)),
    );
    trials = earlier?.recordings ?? trials;
    const text = earlier
      ? readFileSync(earlier.path, 'utf8')
      : formatCassette({ contract: name, trials });
    const worthKeeping = before.filter(({ id }) => !redrawn.has(id) || isAccepted(id));
    const isKept = held.some(
      ({ kind, recordings }) =>
        kind === 'displaced' && recordings.length === before.length && holdsAll(recordings, before),
    );
    if (!holdsAll(trials, worthKeeping) && !isKept) {
      await this.local.add('displaced', readFileSync(this.path, 'utf8'));
    }
    return { trials, text };
  }

  /** Without a cassette the notes stay, as they may be about another branch's. */
  #sighting(): Partial<Notes> {
    return existsSync(this.path) ? { hadCassette: true, branch: currentBranch(this.#layout) } : {};
  }

  #held(saved?: Surroundings['saved']): Held[] {
    return this.local
      .files()
      .filter(({ isCandidate }) => isCandidate)
      .map(({ path, kind }) => {
        const known = saved?.get(path);
        return { path, kind, recordings: known ? [known] : recordingsIn(path) };
      });
  }
}
