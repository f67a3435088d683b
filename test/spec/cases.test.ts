import { expect, it } from 'vitest';
import { evaluateTrace } from '../../src/checks/evaluate-trace.ts';
import { called, traceOf } from '../checks/traces.ts';
import { load, problemsOf } from './load.ts';

const specFor = (
  cases: string,
  assertion = 'must_contain_any: "{{answer}}"',
  more = '',
) => `agent: mock
contracts:
  - name: Answers
    cases: ${cases}
    input: "Q: {{question}}"
    assertions:
      - ${assertion}
${more}`;

async function rowsOf(file: string, text: string) {
  const { contracts } = await load(specFor(file), { [file]: text });
  return contracts.map(({ name, id, turns, assertions }) => ({
    name,
    id,
    input: turns[0].input,
    rule: assertions[0].rule,
  }));
}

const CSV = 'question,answer\n"Price, please",1.10\n"Say ""hi""",007\n';

it('makes one contract a row, named for the row', async () => {
  expect(await rowsOf('c.csv', CSV)).toMatchObject([
    { name: 'Answers (Price, please)', input: 'Q: Price, please', rule: { keywords: ['1.10'] } },
    { name: 'Answers (Say "hi")', input: 'Q: Say "hi"', rule: { keywords: ['007'] } },
  ]);
});

it.each([
  ['c.csv', `\uFEFF${CSV.replaceAll('\n', '\r\n')}`],
  ['c.csv', CSV.replaceAll('\n', '\r').trim()],
  ['c.CSV', 'question;answer\nPrice, please;1.10\n"Say ""hi""";007'],
  ['c.tsv', 'question\tanswer\nPrice, please\t1.10\nSay "hi"\t007'],
  ['c.csv', 'sep=~\nquestion~answer\nPrice, please~1.10\nSay "hi"~007'],
  ['c.csv', '\n,,\n question ,answer,\n\n"Price, please",1.10,\n,,\n"Say ""hi""",007\n\n'],
  ['c.csv', 'answer, question\n1.10, "Price, please"\n007, "Say ""hi"""'],
  ['c.csv', 'QUESTION,Answer\n"Price, please",1.10\n"Say ""hi""",007'],
  ['c.csv', ',question,answer\n0,"Price, please",1.10\n1,"Say ""hi""",007'],
  [
    'c.json',
    '\uFEFF[\r\n\t{"question": "Price, please", "answer": 1.10},\r\n\t{"answer": "007", "question": "Say \\"hi\\""}\r\n]',
  ],
  [
    'c.jsonl',
    '{"question":"Price, please","answer":1.10}\r\n\r\n{"question":"Say \\"hi\\"","answer":"007"}\r\n',
  ],
])('reads %s saved as %j like the clean file', async (file, text) => {
  expect(await rowsOf(file, text)).toEqual(await rowsOf('c.csv', CSV));
});

it.each([
  ['c.csv', 'question,answer\n"two\nlines",a\nx, y,z', 'c.csv:4: this row has 3 cells'],
  ['c.csv', 'question,answer\na,b\nTotal', 'c.csv:3: this row has 1 cell'],
  ['c.csv', 'question,answer\na,b\nc,"d\ne,f', 'c.csv:3: a quote in this row is not closed'],
  ['c.csv', 'question,answer\na,b\nquestion,answer', 'c.csv:3: this row repeats the header'],
  ['c.csv', 'question,answer,answer\na,b,c', 'c.csv:1: the column "answer" is there twice'],
  [
    'c.csv',
    'Cases\n\nquestion;answer\na;b',
    'c.csv:1: the first row must name the columns, but the header seems to be on line 3',
  ],
  ['c.json', '[\n{"answer": NaN}]', `c.json: this is not valid JSON: Unexpected token 'N'`],
  ['c.csv', 'a,b;c\n1,2;3', 'c.csv:1: the separator could be "," or ";"'],
  ['c.csv', 'question,answer\n', 'spec.yaml:4: c.csv has no row'],
  [
    'c.csv',
    'question,answer\na,',
    'spec.yaml:7: must_contain_any is empty; expected a keyword or a list of keywords. (filled in from c.csv:2)',
  ],
  [
    'c.csv',
    'question,anwser\na,b',
    'spec.yaml:7: {{answer}} is not a column of c.csv. Did you mean {{anwser}}?',
  ],
  ['c.csv', 'question,answer\na,b\na,c', 'already used at c.csv:2'],
  [
    'c.json',
    '[\n{"question": "a", "answer": "b"},\n{"question": "c"}\n]',
    'c.json:3: this row has no "answer"',
  ],
  ['c.json', '[\n{"question": "a",\n}]', 'c.json:3: this is not valid JSON'],
  ['c.json', '{"rows": []}', 'c.json:1: expected a list of rows'],
  ['c.jsonl', '{"question": "a", "answer": "b"}\n\n{"quest', 'c.jsonl:3: this is not valid JSON'],
  ['c.jsonl', '{"question": "a", "answer": null}', 'must_contain_any is empty'],
  ['c.xlsx', '', 'Save a spreadsheet as CSV'],
])('names the cause when %s holds %j', async (file, text, expected) => {
  expect(await problemsOf(specFor(file), { [file]: text })).toEqual([
    expect.stringContaining(expected),
  ]);
});

it("reports a missing file together with the contract's other faults", async () => {
  expect(await problemsOf(specFor('gone.csv', undefined, '    sampel: 3'))).toEqual([
    expect.stringContaining('spec.yaml:4: cases names gone.csv, which does not exist'),
    expect.stringContaining('spec.yaml:8: unknown key "sampel"'),
  ]);
});

it.each(['', '    id: answers'])(
  'keeps ids when rows move, are added or expect something else (%j)',
  async (id) => {
    const ids = async (rows: string) =>
      (
        await load(specFor('c.csv', undefined, id), { 'c.csv': `question,answer\n${rows}` })
      ).contracts.map((contract) => contract.id);
    const long = 'x'.repeat(300);
    const [one, two] = await ids(`${long}1,a\n${long}2,b`);
    expect(one).not.toBe(two);
    expect(await ids(`${long}2,changed\nnew,c\n${long}1,a`)).toEqual([
      two,
      expect.any(String),
      one,
    ]);
  },
);

async function passes(rows: string, assertion: string, trace: object) {
  const inline = rows.startsWith('[');
  const { contracts } = await load(specFor(inline ? rows : 'c.csv', assertion), {
    'c.csv': `question,v\nq,${rows}`,
  });
  return evaluateTrace(contracts[0], traceOf(trace)).passed;
}

it.each([
  ['100', 100, true],
  ['100', '100', true],
  ['100', 101, false],
  ['007', 7, false],
  ['TRUE', true, true],
  ['"[1,2]"', [1, 2], true],
  ['[{question: q, v: 100}]', 100, true],
  ['[{question: q, v: 100}]', '100', false],
  ['[{question: q, v: "100"}]', 100, false],
  ['[{question: q, v: 007}]', '007', true],
  ['[{question: q, v: {a: 1}}]', { a: 1, b: 2 }, true],
])('in args, the cell of %s against %j matches: %s', async (rows, v, matches) => {
  const trace = called(['t', { v }]);
  expect(await passes(rows, 'must_call_tool: {name: t, args: {v: "{{v}}"}}', trace)).toBe(matches);
  expect(await passes(rows, 'must_not_call_tool: {name: t, args: {v: "{{v}}"}}', trace)).toBe(
    !matches,
  );
});

it.each([
  ['$1.5 (a-b)', 'must_match: "/^{{v}}$/u"', '$1.5 (a-b)', true],
  ['1.5', 'must_match: "/^{{v}}$/"', '125', false],
  ['/^\\d+$/', 'must_match: "{{v}}"', '125', true],
  ['1.5', 'must_match_schema: {pattern: "^{{v}}$"}', '"125"', false],
  ['3', 'must_match_schema: {minimum: "{{v}}"}', '2', false],
  ['"[""a"",""b""]"', 'must_not_contain: "{{v}}"', 'b', false],
  ['[{question: q, v: [a, b]}]', 'must_contain_all: "{{ v }}"', 'b a', true],
  ['{{question}}$&', 'must_contain_all: "<{{v}}>"', '<{{question}}$&>', true],
  ['x', `must_not_contain: '{{"{{"}}v}}'`, 'Dear {{v}}', false],
  ['99', 'token_budget: "{{v}}"', '', false],
  ['100', 'token_budget: "{{v}}"', '', true],
])('fills %s into %s', async (rows, assertion, output, expected) => {
  expect(await passes(rows, assertion, { output })).toBe(expected);
});

it.each(['"1,250"', '1 250', '$1250'])(
  'does not guess which number the cell %s means',
  async (cell) => {
    const assertion = 'must_not_call_tool: {name: t, args: {v: "{{v}}"}}';
    await expect(passes(cell, assertion, called(['t', { v: 1250 }]))).rejects.toThrow(
      'differ by country',
    );
  },
);

it("fills defaults and the contract's agentConfig, but leaves http's own placeholders", async () => {
  const { contracts } = await load(`agent: http
defaults: {always: [{must_not_contain: "{{rival}}"}]}
contracts:
  - name: "Shop {{shop}}"
    input: "{{input}}"
    agentConfig: {url: "http://127.0.0.1:9/{{shop}}", body: {q: "{{input}}", s: "{{session}}", n: "{{shop}}"}}
    cases: [{shop: 7, input: hi, rival: Acme}]
`);
  expect(contracts[0]).toMatchObject({
    name: 'Shop 7',
    turns: [{ input: 'hi' }],
    always: [{ rule: { keywords: ['Acme'] } }],
    vars: { shop: 7, input: 'hi', rival: 'Acme' },
    agentConfig: { url: 'http://127.0.0.1:9/7', body: { q: '{{input}}', s: '{{session}}', n: 7 } },
  });
});

it('never fills a cell into a shell line', async () => {
  const spec = specFor(
    '[{question: a, answer: b}]',
    undefined,
    '    agentConfig: {command: "run {{question}}"}',
  );
  expect(await problemsOf(spec.replace('mock', 'command'))).toEqual([
    expect.stringContaining('spec.yaml:8: {{question}} is not filled into a command'),
  ]);
});

it.each([`"['a', ""b's""]"`, `"[“a”, “b's”]"`, `"(‘a’, ‘b's’,)"`, String.raw`['a' 'b\'s']`])(
  'reads the cell %s as a list',
  async (cell) => {
    const [{ rule }] = await rowsOf('c.csv', `question,answer\nq,${cell}`);
    expect(rule).toMatchObject({ keywords: ['a', "b's"] });
  },
);

it('fills a cell into must_not_match literally', async () => {
  expect(await passes('1.5', 'must_not_match: "/^{{v}}$/"', { output: '125' })).toBe(true);
  expect(await passes('1.5', 'must_not_match: "/^{{v}}$/"', { output: '1.5' })).toBe(false);
});

it.each([
  ['c.jsonl', '{"input": [{"content": "Hi"}], "vars": {"text": "Ann", "want": ["a", "b"]}}'],
  ['c.csv', `input;vars\n[{"content": "Hi"}];{"text": "Ann", "want": ["a", "b"]}`],
])('follows a path into a row of %s, and names the row by what is sent', async (file, text) => {
  const spec = specFor(file, 'must_contain_any: "{{vars.want}}"').replace(
    '{{question}}',
    '{{input[0].content}} {{vars.text}}',
  );
  expect((await load(spec, { [file]: text })).contracts).toMatchObject([
    {
      name: 'Answers (Hi, Ann)',
      turns: [{ input: 'Q: Hi Ann' }],
      assertions: [{ rule: { keywords: ['a', 'b'] } }],
    },
  ]);
  expect(await problemsOf(spec.replace('vars.text', 'vars.txt'), { [file]: text })).toEqual([
    expect.stringContaining('{{vars.txt}} is not a column'),
  ]);
});

it.each([
  ['c.csv', `question,answer\n${'a,b\n'.repeat(900_000)}`],
  ['c.jsonl', '{}\n'.repeat(50_001)],
  ['c.json', JSON.stringify(Array(50_001).fill({}))],
])('refuses %s with too many rows before it builds them', async (file, text) => {
  expect(await problemsOf(specFor(file), { [file]: text })).toEqual([
    expect.stringContaining(`${file}: its rows are over the limit of 50,000`),
  ]);
});
