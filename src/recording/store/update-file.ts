import { hash, randomUUID } from 'node:crypto';
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { lookUp } from '../../base/collections.ts';
import { codeOf, InfrastructureError, InputError } from '../../base/errors.ts';
import { displayPath, MIB, replaceFile, writeFailure } from '../../base/files.ts';
import { MAX_STORED_BYTES } from '../../base/stored-file.ts';

/** For a claim whose process cannot be asked about: on another machine, or with a reused id. */
const ABANDONED_AFTER_MS = 10_000;
const GIVE_UP_AFTER_MS = 60_000;

/** Null leaves the file as it is. */
type Produce = () => string | null | Promise<string | null>;

const queues = new Map<string, LimitFunction>();

/**
 * Replaces a file with what `produce` returns, which may read it: no other update, in this process
 * or another, comes between the two. Updates of one path take effect in call order.
 */
export function updateFile(path: string, produce: Produce, mode?: number): Promise<void> {
  const file = resolve(path);
  const queue = lookUp(queues, file, () => pLimit(1));
  return queue(updateAlone, file, produce, mode);
}

// A lock library would wait out a killed run's lock, since it knows only its age. Here each writer
// makes a folder named for its process inside `<file>.lock`, and goes ahead if it is alone there.
async function updateAlone(file: string, produce: Produce, mode?: number): Promise<void> {
  const lock = `${file}.lock`;
  const claim = `${machineId()}-${process.pid}-${randomUUID().slice(0, 8)}`;
  try {
    const deadline = Date.now() + GIVE_UP_AFTER_MS;
    while (!tryClaim(lock, claim)) {
      if (Date.now() > deadline) throw new Error(`another run keeps ${displayPath(lock)}`);
      await sleep(5 + Math.random() * 45);
    }
    const text = await produce();
    if (text === null) return;
    // Written, it could never be opened again.
    if (Buffer.byteLength(text) > MAX_STORED_BYTES) {
      throw new InfrastructureError(
        `${displayPath(file)} would be over the limit of ${MAX_STORED_BYTES / MIB} MiB. Record fewer or smaller conversations in it.`,
      );
    }
    // The draft lies in the claim: git passes over it, the next writer clears it away, and a
    // writer whose claim was taken for abandoned fails instead of undoing another's update.
    writeFileSync(join(lock, claim, '.gitignore'), '*\n');
    await replaceFile(file, text, join(lock, claim, 'draft'), mode);
  } catch (cause) {
    if (cause instanceof InputError || cause instanceof InfrastructureError) throw cause;
    throw writeFailure(file, cause);
  } finally {
    release(lock, claim);
  }
}

/** Throws the system's own error if files cannot be made in the folder, which need not exist yet. */
export function checkWritable(dir: string): void {
  try {
    accessSync(dir, constants.W_OK);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || dirname(dir) === dir) throw error;
    checkWritable(dirname(dir));
  }
}

function tryClaim(lock: string, claim: string): boolean {
  try {
    mkdirSync(join(lock, claim), { recursive: true });
  } catch (error) {
    // A recursive mkdir says ENOENT on a read-only mount too, so the real cause is asked for.
    checkWritable(lock);
    // The last writer removed the lock's folder just now.
    if (codeOf(error) === 'ENOENT') return false;
    throw error;
  }
  const rivals = readdirSync(lock).filter((other) => other !== claim);
  const abandoned = rivals.filter((rival) => isAbandoned(lock, rival));
  for (const rival of abandoned) removeClaim(join(lock, rival));
  if (abandoned.length === rivals.length) return true;
  rmdirSync(join(lock, claim));
  return false;
}

function isAbandoned(lock: string, claim: string): boolean {
  const [machine, pid] = claim.split('-');
  if (machine === machineId() && !isRunning(Number(pid))) return true;
  const stats = statSync(join(lock, claim), { throwIfNoEntry: false });
  // One that is gone may be made again at once by its waiting owner, so it is not ours to remove.
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_AFTER_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** The draft goes first, so that it is never left without its `.gitignore`. */
function removeClaim(folder: string): void {
  rmSync(join(folder, 'draft'), { force: true });
  rmSync(folder, { recursive: true, force: true });
}

function release(lock: string, claim: string): void {
  try {
    removeClaim(join(lock, claim));
    rmdirSync(lock);
  } catch {
    // Another writer is waiting in the folder, or it could never be made.
  }
}

function machineId(): string {
  return hash('sha256', hostname()).slice(0, 8);
}
