import { once } from 'node:events';
import { fstatSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { createInterface } from 'node:readline';
import { watch } from 'chokidar';
import { messageOf } from '../../base/errors.ts';
import { stateLayout } from '../../recording/store/state-layout.ts';
import { plainText } from '../../report/plain-text.ts';
import type { TestFlags } from '../flags.ts';
import { print } from '../screen.ts';

/** An editor's save is several writes, and "save all" several files. */
const QUIET_MS = 200;

/** A deleted file has no time of its own, and is reported late. */
const DELETION_LAG_MS = 1000;

/** What tools, editors and running programs write. `.env` files are a person's. */
const NOT_SOURCE =
  /^(\.(?!env\b).*|node_modules|__pycache__|venv|#.*#|.*(~|\.(log|tmp|swp|pyc|db|sqlite3?)(-\w+)?))$/;

export interface Saves {
  /** Waits for Enter, or for files to change: their paths, and when. Null once the signal aborts. */
  next(): Promise<Map<string, number> | 'enter' | null>;
  /** Watches these files too, even in a hidden folder or outside the others. */
  add(paths: readonly string[]): void;
  close(): Promise<void>;
}

/** Watches the working directory and the spec's, less what agentspec itself writes. */
export async function watchSaves(flags: TestFlags, signal: AbortSignal): Promise<Saves> {
  const spec = resolve(flags.config);
  const roots = [...new Set([process.cwd(), dirname(spec)])];
  const { specDir } = stateLayout({ ...flags, cwd: process.cwd() });
  const reports = [flags.json, flags.junit, flags.html, flags.markdown];
  const own = new Set([specDir, ...reports.flatMap((path) => (path ? resolve(path) : []))]);
  // Our output may be redirected to a file here.
  const outputs = [1, 2].map((descriptor) => fstatSync(descriptor));
  const isSourceIn = (root: string, path: string): boolean =>
    !relative(root, path)
      .split(sep)
      .some((name) => NOT_SOURCE.test(name));
  const named = new Set([spec]);
  const watcher = watch(roots, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (path, stats) =>
      own.has(resolve(path)) ||
      outputs.some(({ ino, dev }) => ino !== 0 && ino === stats?.ino && dev === stats.dev) ||
      (!named.has(resolve(path)) && !roots.some((root) => isSourceIn(root, path))),
  });

  let changed = new Map<string, number>();
  let entered = false;
  let timer: NodeJS.Timeout | undefined;
  let wake = (): void => {};
  watcher.on('all', (event, path) => {
    if (event === 'addDir' || event === 'unlinkDir') return;
    const at = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? Date.now() - DELETION_LAG_MS;
    changed.set(resolve(path), at);
    timer ??= setTimeout(() => ((timer = undefined), wake()), QUIET_MS);
  });
  const lines = createInterface({ input: process.stdin, terminal: false });
  lines.on('line', () => ((entered = true), wake()));
  signal.addEventListener('abort', () => wake());
  watcher.on('error', (thrown) =>
    print(plainText(`Some files cannot be watched: ${messageOf(thrown)}`)),
  );
  await once(watcher, 'ready').catch(() => {});

  return {
    async next() {
      while (!signal.aborted && !entered && (changed.size === 0 || timer)) {
        await new Promise<void>((woken) => (wake = woken));
      }
      const found = entered ? 'enter' : changed;
      [changed, entered] = [new Map<string, number>(), false];
      return signal.aborted ? null : found;
    },
    add(paths) {
      for (const path of paths) {
        if (named.has(path) || NOT_SOURCE.test(basename(path))) continue;
        named.add(path);
        if (!roots.some((root) => isSourceIn(root, path))) watcher.add(path);
      }
    },
    async close() {
      lines.close();
      await watcher.close();
    },
  };
}
