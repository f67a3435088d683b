import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from './errors.ts';
import { displayPath } from './files.ts';

const LOAD_LIMIT_MS = 120_000;

const loaded = new Map<string, Promise<Record<string, unknown>>>();

const provided = new Map<string, () => Promise<object>>();

/** Lets users' modules import a package that they have not installed, as under the Action. */
export function provideModule(name: string, load: () => Promise<object>): void {
  provided.set(name, load);
}

/** The exports of a user's JavaScript or TypeScript module, loaded once. `path` is absolute. */
export function loadModule(path: string): Promise<Record<string, unknown>> {
  const exports = loaded.get(path) ?? importModule(path);
  loaded.set(path, exports);
  return exports;
}

async function importModule(path: string): Promise<Record<string, unknown>> {
  const file = displayPath(path);
  if (!existsSync(path)) {
    throw new InputError({ file, message: 'no such module. Paths are relative to the spec file.' });
  }
  const { createJiti } = await import('jiti/static');
  const virtualModules: Record<string, unknown> = {};
  for (const [name, load] of provided) virtualModules[name] = await load();
  const options = { fsCache: false, virtualModules };
  let jiti = createJiti(path, options);
  let aside = '';
  try {
    jiti = createJiti(path, { ...options, tsconfigPaths: dirname(path) });
  } catch (cause) {
    // It may extend a package that is not installed, and the module may need none of its paths.
    aside = `\nThe paths in tsconfig.json were not used: ${messageOf(cause)}`;
  }
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const stuck = new Error('its top level was still waiting after 2 minutes');
      timer = setTimeout(reject, LOAD_LIMIT_MS, stuck).unref();
      jiti.import<Record<string, unknown>>(path).then(resolve, reject);
    });
  } catch (cause) {
    throw new InputError(
      { file, message: `could not be loaded: ${messageOf(cause)}${aside}` },
      { cause },
    );
  } finally {
    clearTimeout(timer);
  }
}
