import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { foldText } from '../../src/checks/text/find-keyword.ts';
import { idFromName, isSafeId } from '../../src/spec/contract-id.ts';

it("keeps the ids that users' files are named by", () => {
  expect(['Looks up trains', '退款流程', '../..'].map(idFromName)).toMatchInlineSnapshot(`
    [
      "looks-up-trains-6498161c09",
      "退款流程-c41b10cf08",
      "contract-e5ab1c216c",
    ]
  `);
});

it('tells apart names that differ only in case, punctuation, script or a far end', () => {
  const long = 'x'.repeat(500);
  const names = [
    'a b',
    'A b',
    'a/b',
    'a-b',
    'ａ b',
    '退款',
    '查询',
    '😀',
    '🙃',
    `${long}1`,
    `${long}2`,
  ];
  expect(new Set(names.map((name) => foldText(idFromName(name)))).size).toBe(names.length);
});

it('makes a safe id from any name, whatever its Unicode form', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 200, size: 'max' }), (name) => {
      expect(isSafeId(idFromName(name))).toBe(true);
      expect(idFromName(name.normalize('NFD'))).toBe(idFromName(name));
    }),
    { seed: 1 },
  );
});

it.each([
  '',
  '..',
  '.hidden',
  'a/b',
  'a\\b',
  'C:',
  'a.',
  'a b',
  'a\n',
  'NUL',
  'com1.x',
  'COM¹',
  '字'.repeat(61),
])('refuses the id %j', (id) => {
  expect(isSafeId(id)).toBe(false);
});
