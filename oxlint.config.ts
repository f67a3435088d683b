import { defineConfig } from 'oxlint';

/** The folders of src/. Each may import only from those after it. */
const LAYERS = [
  'cli',
  'action',
  'report',
  'import',
  'mutate',
  'engine',
  'baseline',
  'spec',
  'inject',
  'checks',
  'agents',
  'services',
  'library',
  'gateway',
  'matching',
  'recording',
  'redaction',
  'wire',
  'stats',
  'base',
  'types',
];
const ENTRY_POINTS = ['index', 'vitest', 'jest', 'bundle'];
const FRONT_ENDS = ['cli', 'action'];

function importRule(layer: string, position: number) {
  const above = [
    ...LAYERS.slice(0, position).map((name) => `${name}/`),
    ...ENTRY_POINTS.map((name) => `${name}\\.ts$`),
  ];
  const patterns = [
    {
      regex: `^(\\.\\./)+(${above.join('|')})`,
      message: `src/${layer} may import only from the folders below it; see docs/architecture.md.`,
    },
  ];
  if (layer !== 'action')
    patterns.push({ regex: '^@actions/', message: 'Only src/action uses the Actions toolkit.' });
  return {
    files: [`src/${layer}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig({
  ignorePatterns: ['dist', 'lib'],
  plugins: ['eslint', 'typescript', 'unicorn', 'oxc', 'import'],
  categories: { correctness: 'error' },
  rules: { eqeqeq: 'error', 'prefer-const': 'error', 'import/no-cycle': 'error' },
  overrides: [
    {
      files: ['src/**'],
      rules: {
        'max-lines': ['error', 300],
        'typescript/no-explicit-any': 'error',
        'typescript/no-non-null-assertion': 'error',
        'typescript/explicit-module-boundary-types': 'error',
        'typescript/no-misused-promises': 'error',
        'typescript/no-unsafe-argument': 'error',
        'typescript/no-unsafe-assignment': 'error',
        'typescript/no-unsafe-call': 'error',
        'typescript/no-unsafe-member-access': 'error',
        'typescript/no-unsafe-return': 'error',
        'typescript/switch-exhaustiveness-check': [
          'error',
          { considerDefaultExhaustiveForUnions: true },
        ],
      },
    },
    ...LAYERS.map(importRule),
    {
      files: LAYERS.filter((layer) => !FRONT_ENDS.includes(layer)).map(
        (layer) => `src/${layer}/**`,
      ),
      rules: {
        'no-console': 'error',
        'no-restricted-properties': [
          'error',
          ...['argv', 'exit', 'exitCode', 'stdout', 'stderr'].map((property) => ({
            object: 'process',
            property,
            message: 'Only src/cli and src/action read arguments, print or set the exit code.',
          })),
        ],
      },
    },
    {
      files: ['test/**'],
      plugins: ['vitest'],
      rules: {
        'vitest/require-mock-type-parameters': 'off',
        'vitest/valid-expect': ['error', { maxArgs: 2 }],
      },
    },
  ],
});
