import { groupsBySize, sum } from '../base/collections.ts';
import { clip } from '../base/format.ts';
import type { ContractReport, Report } from '../types/report.ts';
import { partialMark } from './headline.ts';
import { escapeMarkup } from './markup.ts';
import { oneLine } from './plain-text.ts';
import { blocksText } from './text-blocks.ts';
import { type Item, line, placeText, type Tone } from './wording/blocks.ts';
import { driftItems } from './wording/drift.ts';
import { assertionText, brokenAssertions, howOften } from './wording/failures.ts';
import { scopeNotes } from './wording/footnotes.ts';
import { suiteItems } from './wording/history.ts';
import { describeContract } from './wording/sections.ts';
import { statusOf } from './wording/status.ts';
import { runObstacles } from './wording/unchecked.ts';

interface TestCase extends Pick<Item, 'label' | 'tone' | 'blocks'> {
  suite: string;
  name: string;
  ms: number;
  summary: string;
}

/** Only the attributes of the Jenkins xUnit schema, which is the strictest of the usual readers. */
function element(name: string, attributes: Record<string, string | number>, body = ''): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeMarkup(oneLine(String(value)))}"`,
  );
  return `<${name}${pairs.join('')}>${body}</${name}>`;
}

const children = (elements: readonly string[], margin: string): string =>
  `${elements.map((child) => `\n${margin}  ${child}`).join('')}\n${margin}`;

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function contractCase(contract: ContractReport): TestCase {
  const blocks = describeContract(contract);
  const status = statusOf(contract);
  const [worst] = status.tone === 'bad' ? brokenAssertions(contract) : [];
  return {
    ...status,
    suite: contract.file,
    name: contract.name,
    ms: sum(contract.trials, ({ latency }) => latency),
    summary: worst
      ? `${assertionText(worst[0].failure)}, ${howOften(worst, contract)}`
      : blocksText(blocks.slice(0, 1)),
    blocks: [line(placeText(contract)), ...blocks],
  };
}

/** Test cases for what fails the run besides the contracts, so that the file never passes alone. */
function runCases(report: Report): TestCase[] {
  const asCase = ({ label, tone, blocks }: Item, name: string): TestCase => {
    const summary = blocksText(blocks.slice(0, 1));
    return { suite: report.run.spec, name, ms: 0, label, tone, summary, blocks };
  };
  return [
    ...suiteItems(report).map((item) => asCase(item, 'The whole suite got worse')),
    ...driftItems(report)
      .filter(({ tone }) => tone === 'bad')
      .map((item) => asCase(item, `Drift: ${item.title}`)),
    ...runObstacles(report).map((item, at) => asCase(item, `Incomplete run (${at + 1})`)),
  ];
}

function outcome({ label, tone, summary, blocks }: TestCase): string {
  const message = `${label}: ${clip(summary, 400)}`;
  const details = escapeMarkup(blocksText(blocks));
  if (tone === 'good') return element('system-out', {}, details);
  if (tone === 'quiet') return element('skipped', { message }, details);
  return element(tone === 'bad' ? 'failure' : 'error', { type: label, message }, details);
}

const count = (cases: readonly TestCase[], tone: Tone): number =>
  cases.filter((each) => each.tone === tone).length;

function totalsOf(cases: readonly TestCase[]): Record<string, string | number> {
  return {
    tests: cases.length,
    failures: count(cases, 'bad'),
    errors: count(cases, 'warn'),
    time: seconds(sum(cases, ({ ms }) => ms)),
  };
}

/** JUnit XML: a suite for each spec file and a test case for each contract. */
export function renderJUnit(report: Report): string {
  const partial = partialMark(report);
  const scope = escapeMarkup(blocksText(scopeNotes(report)));
  const cases = [...report.contracts.map(contractCase), ...runCases(report)];
  const suites = groupsBySize(cases, ({ suite }) => suite).map((same) => {
    const attributes = {
      name: same[0].suite + partial,
      ...totalsOf(same),
      skipped: count(same, 'quiet'),
      timestamp: report.run.startedAt.slice(0, 19),
    };
    const tests = same.map((each) => {
      const identity = { name: each.name, classname: each.suite, time: seconds(each.ms) };
      return element('testcase', identity, children([outcome(each)], '    '));
    });
    const notes = scope === '' ? [] : [element('system-out', {}, scope)];
    return element('testsuite', attributes, children([...tests, ...notes], '  '));
  });
  const attributes = { name: `agent-spec${partial}`, ...totalsOf(cases) };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', attributes, children(suites, ''))}\n`;
}
