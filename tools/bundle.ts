// Builds dist/: one CommonJS bundle whose chunks the Action, the CLI and the library share, thin
// entry files for `import` and `require`, the public types and the spec's JSON Schema.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin, transform } from 'esbuild';
import { specJsonSchema } from '../src/spec/schema/json-schema.ts';

const LIBRARIES = ['index', 'vitest', 'jest'];

const root = join(import.meta.dirname, '..');
const lib = join(root, 'lib');
const dist = resolve(process.argv[2] ?? join(root, 'dist'));
const require = createRequire(import.meta.url);

function write(file: string, content: string | Uint8Array, mode = 0o644) {
  mkdirSync(dirname(join(dist, file)), { recursive: true });
  writeFileSync(join(dist, file), content, { mode });
}

/** ncc would turn the `import()` with which jiti loads users' modules into a search of the bundle. */
const keepJitiImport: Plugin = {
  name: 'keep-jiti-import',
  setup(esbuild) {
    const path = fileURLToPath(import.meta.resolve('jiti/static'));
    const contents = readFileSync(path, 'utf8').replace(
      'import(id)',
      'import(/* webpackIgnore: true */ id)',
    );
    esbuild.onResolve({ filter: /^jiti\/static$/ }, () => ({ path }));
    esbuild.onLoad({ filter: /jiti-static\.mjs$/ }, () => ({ contents }));
    esbuild.onResolve({ filter: /^\.\.\/dist\/(jiti|babel)\.cjs$/ }, (found) => ({
      path: posix.join('../node_modules/jiti/lib', found.path),
      external: true,
    }));
  },
};

/**
 * ncc cannot read TypeScript 7's input, so it is given JavaScript. Our modules are joined first:
 * ncc would make each call between them go through a getter, which slows a short run.
 */
async function compile() {
  rmSync(lib, { recursive: true, force: true });
  const tsc = join(dirname(require.resolve('typescript/package.json')), 'bin/tsc');
  execFileSync(process.execPath, [tsc, '--emitDeclarationOnly'], { cwd: root, stdio: 'inherit' });
  await build({
    absWorkingDir: root,
    entryPoints: ['bundle', ...LIBRARIES].map((name) => `src/${name}.ts`),
    outdir: lib,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
    plugins: [keepJitiImport],
    define: { 'import.meta.dirname': '__dirname' },
  });
  // ncc finds it here, and ships it beside the chunks.
  copyFileSync(join(root, 'src/agents/worker/runner.py'), join(lib, 'runner.py'));
}

async function bundle() {
  // Getters, so that the CLI does not evaluate the library, nor the library the CLI.
  const getters = ['bundle', ...LIBRARIES].map(
    (name) => `get ${name}() { return require('./${name}.js'); }`,
  );
  writeFileSync(join(lib, 'entry.cjs'), `module.exports = { ${getters.join(', ')} };\n`);
  const { code, assets } = await require('@vercel/ncc')(join(lib, 'entry.cjs'), {
    cache: false,
    quiet: true,
    target: 'es2022',
    license: 'licenses.txt',
    filename: 'main.js',
  });
  rmSync(dist, { recursive: true, force: true });
  const files: [string, { source: string | Uint8Array }][] = Object.entries(assets);
  for (const [file, { source }] of [['main.js', { source: code }] as const, ...files]) {
    write(`bundle/${file}`, file.endsWith('.js') ? await minify(String(source)) : source);
  }
}

/** ncc's own minifier skips chunks. Names stay, for stack traces and for code that reads them. */
async function minify(code: string) {
  const options = { minifyWhitespace: true, minifySyntax: true, lineLimit: 400, target: 'node20' };
  return (await transform(code, { ...options, legalComments: 'none' })).code;
}

async function writeEntries() {
  write('package.json', '{ "type": "commonjs" }\n');
  const start = (call: string) => `require('./bundle/main.js').bundle.${call}();\n`;
  // Not for the Action, whose runner would write the cache and never read it.
  const cacheCode = "require('node:module').enableCompileCache?.();\n";
  write('cli.js', `#!/usr/bin/env node\n${cacheCode}${start('runCli')}`, 0o755);
  write('action.js', start('runAction'));

  for (const name of LIBRARIES) {
    const names = Object.keys(await import(`../src/${name}.ts`));
    const assignments = names.map((key) => `exports.${key} = library.${key};\n`).join('');
    write(`${name}.js`, `const library = require('./bundle/main.js').${name};\n${assignments}`);
    write(`${name}.mjs`, `export { ${names.join(', ')} } from './${name}.js';\n`);
    write(`${name}.d.ts`, `export * from './types/${name}.js';\n`);
    write(`${name}.d.mts`, `export * from './${name}.js';\n`);
  }
}

/** Copies the declarations that the entry points reach. Users have none of our dependencies. */
function writeTypes() {
  const reached = new Set(LIBRARIES);
  for (const module of reached) {
    const text = readFileSync(join(lib, `${module}.d.ts`), 'utf8').replace(
      /(from |import\()(['"])(.+?)\2/g,
      (_all, lead: string, _quote, target: string) => {
        if (!target.startsWith('.'))
          throw new Error(`The public types reach ${target}, through src/${module}.ts.`);
        const bare = target.replace(/\.[jt]s$/, '');
        reached.add(posix.join(posix.dirname(module), bare));
        return `${lead}'${bare}.js'`;
      },
    );
    write(`types/${module}.d.ts`, text);
  }
}

await compile();
await bundle();
await writeEntries();
writeTypes();
write('schema.json', `${JSON.stringify(specJsonSchema(), null, 2)}\n`);
