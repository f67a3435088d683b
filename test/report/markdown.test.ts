import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { oneLine } from '../../src/report/plain-text.ts';
import * as make from './reports.ts';

const { contract, divergence, finding, hostileText, many, report, reportFilledWith, SEEDED } = make;
const markdown = new MarkdownIt({ html: true, linkify: true });
const OUR_TAGS =
  'h2 h3 p br sub b code pre del ins ul li blockquote hr details summary table thead tbody tr th td';

/** The rendered tags, having checked that each is one of ours and is closed in order. */
function tagsOf(html: string) {
  const open: string[] = [];
  return [...html.matchAll(/<(\/?)([^\s>]*)[^>]*>/g)].map(([, closes, name]) => {
    expect(OUR_TAGS.split(' ')).toContain(name);
    if (closes && open.pop() !== name) throw new Error(`</${name}> closes nothing`);
    if (!closes && name !== 'br' && name !== 'hr') open.push(name);
    return { name, depth: open.length };
  });
}

/** The text in which GitHub looks for mentions, issues, addresses and emoji. */
const prose = (html: string) =>
  html.replace(/<(pre|code)\b[^]*?<\/\1>/g, ' ').replace(/<[^>]*>/g, ' ');

it('puts the verdict first, then failures, folded passes, the evidence and the commands', () => {
  const run = report([contract('Greets'), contract('Refunds', { verdict: 'fail' })]);
  const text = renderMarkdown(run, {
    notes: ['The cache was unreachable.'],
    reproduce: ['gh run download 7', 'npx agentspec test --mode replay'],
    label: 'ubuntu',
    commit: '0123456789abcdef',
    runUrl: 'http://127.0.0.1:9/runs/7',
    fileUrl: ({ file, line }) => `http://127.0.0.1:9/a (b)/${file}#L${line}`,
  });
  expect(text.split('\n')[0]).toBe('## ❌ 1 of 2 contracts failed, 1 passed');
  expect(text).toMatch(
    /ubuntu.*`0123456`[^]*cache was unreachable[^]*Refunds[^]*<details>[^]*Greets[^]*<\/details>[^]*3 days old/,
  );
  expect(text.trimEnd()).toMatch(
    /```sh\ngh run download 7\nnpx agentspec test --mode replay\n```$/,
  );
  expect(markdown.render(text)).toContain(
    '<a href="http://127.0.0.1:9/a%20%28b%29/agent-spec.yaml#L14"><code>agent-spec.yaml:14</code></a>',
  );
});

describe('after one edit that breaks many contracts', () => {
  const spend = { ...make.UNPRICED, liveCalls: 2 };
  const broken = make.unalike(5);
  const others = many(9, { spend, divergence: divergence('noon', 'night') }, 'other');
  const drift = [
    ...others.map(({ name }) => finding({ contract: name, message: 'a tool is lost' })),
    ...broken.map(({ name }) => finding({ contract: name, message: 'it fails' })),
    finding({ severity: 'medium', message: 'steps rose' }),
  ];
  const edits = [
    { path: 'system', was: 'Always', now: 'Often', contracts: broken.map(({ name }) => name) },
  ];
  const text = renderMarkdown(
    report([...others, ...broken], { baseline: 'compared', drift, edits }),
  );
  const unfolded = text.replace(/<details>[^]*?<\/details>/g, '');

  it('shows three failures, then that edit, and folds the rest', () => {
    expect(unfolded).toMatch(/### Failures[^]*### What changed[^]*Often/);
    expect([unfolded, text].map((part) => part.match(/broken in/g)!.length)).toEqual([3, 5]);
    expect(unfolded).not.toMatch(/night|steps rose/);
    expect(text).toMatch(/night[^]*steps rose/);
  });

  it('says shared drift once, and does not offer to accept it', () => {
    expect(unfolded.match(/a tool is lost/g)).toHaveLength(1);
    expect(text).not.toMatch(/--update|it fails/);
  });
});

it('lists only contracts that count as passed', () => {
  const others = (['stale', 'error', 'skipped'] as const).map((verdict) =>
    contract('x', { verdict }),
  );
  const text = renderMarkdown(report([...others, contract('x', { quarantined: true })]));
  expect(text).not.toMatch(/✅|contracts? passed/);
});

describe('untrusted text', () => {
  it('makes no markup, mention, issue link or image anywhere', async () => {
    await fc.assert(
      fc.property(hostileText, (text) => {
        const options = { notes: [text], label: text, reproduce: [text] };
        const html = markdown.render(renderMarkdown(reportFilledWith(text), options));
        const tags = tagsOf(html);
        expect(tags.at(-1)).toEqual({ name: 'pre', depth: 0 });
        const count = (tag: string) => tags.filter(({ name }) => name === tag).length / 2;
        expect(['h2', 'h3', 'td', 'details', 'hr'].map(count)).toEqual([1, 6, 4, 3, 0.5]);
        expect(prose(html)).not.toMatch(/[@$]|#\d|GH-\d|\/\/|www\.|:\w+:/);
      }),
      SEEDED,
    );
  });

  it('reads as it was written, in a table too', async () => {
    await fc.assert(
      fc.property(hostileText, (name) => {
        const html = markdown.render(renderMarkdown(report([contract(name)])));
        const cell = /<td>(.*)<\/td>/.exec(html)![1].replace(/<\/?code>/g, '');
        expect(cell).toBe(markdown.utils.escapeHtml(oneLine(name).trim()));
      }),
      SEEDED,
    );
  });
});

describe('a report over the limit', () => {
  const large = report([
    ...many(300, {}, '通过的合同'),
    ...make.unalike(20, '失败的合同'),
    contract('old', { verdict: 'stale', reason: 'No key.' }),
  ]);
  const reproduce = ['npx agentspec test'];

  it('loses passes before failures, and says so', () => {
    const text = renderMarkdown(large, { maxBytes: 16_000, reproduce });
    expect(text.match(/broken in/g)).toHaveLength(20);
    const shown = text.match(/通过的合同/g)!.length;
    expect(text).toContain(`Left out: ${300 - shown} of 300 under "Passed".`);
    expect(text).toContain('npx agentspec test');
  });

  it('counts the failures that it leaves out or shortens', () => {
    const text = renderMarkdown(large, { maxBytes: 3000, reproduce });
    expect(text).toContain(
      `${20 - text.match(/失败的合同/g)!.length} of 17 under "Failures, continued"`,
    );
    expect(text).toContain('1 of 1 under "Not checked"');
    expect(text).not.toContain('通过的合同');
  });

  it('is left whole when it just fits', () => {
    const whole = renderMarkdown(large);
    expect(renderMarkdown(large, { maxBytes: Buffer.byteLength(whole) })).toBe(whole);
  });

  it('fits any limit and stays well-formed', async () => {
    const limit = fc.oneof(fc.nat(1500), fc.nat(20_000));
    await fc.assert(
      fc.property(limit, (maxBytes) => {
        const text = renderMarkdown(large, { maxBytes, reproduce });
        expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
        expect(tagsOf(markdown.render(text)).at(-1)?.depth ?? 0).toBe(0);
        expect(maxBytes < 250 || /^## ❌[^]*Left out/.test(text)).toBe(true);
      }),
      { ...SEEDED, numRuns: 60 },
    );
  });
});
