import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mutate } from '../../src/mutate/mutate.ts';
import { createProject, ROOT } from '../support/project.ts';

describe.each([
  ['customer-support', 3, 'must_not_call_tool: create_ticket'],
  ['rag-pipeline', 3, 'must_not_contain'],
  ['multi-tool-agent', 4, 'must_call_tool'],
  ['airline-support', 5, 'must_call_in_order'],
])('examples/%s', (name, contracts, broken) => {
  function copyOfExample() {
    const project = createProject();
    cpSync(join(ROOT, 'examples', name), project.dir, {
      recursive: true,
      filter: (path) => !path.endsWith('.agentspec'),
    });
    return project;
  }

  it('passes with the mock and no key, without a warning', async () => {
    using project = copyOfExample();
    const { exitCode, report, output } = await project.test(['--agent', 'mock']);
    expect(exitCode, output).toBe(0);
    expect(report.totals.passed).toBe(contracts);
    expect([
      ...report.warnings,
      ...report.contracts.flatMap((contract) => contract.warnings),
    ]).toEqual([]);
  });

  it('has a mutation score above 0.8', async () => {
    const config = join(ROOT, 'examples', name, 'agent-spec.yaml');
    expect((await mutate({ config, agent: 'mock' })).score).toBeGreaterThan(0.8);
  });

  it('shows a failure once its bad script is given weight', async () => {
    using project = copyOfExample();
    project.edit('agent-spec.yaml', '- weight: 0', '- weight: 100');
    const { exitCode, report, output } = await project.test(['--agent', 'mock']);
    expect(exitCode).toBe(1);
    expect(report.totals.failed).toBe(1);
    expect(output).toContain(broken);
  });

  it('is stale, not green, with its real provider and no key', async () => {
    using project = copyOfExample();
    const { exitCode, report, output } = await project.test();
    expect(exitCode, output).toBe(3);
    expect(report.totals.stale).toBe(contracts);
    expect(output).toMatch(/Set (OPENAI|ANTHROPIC|GEMINI)_API_KEY/);
  });
});
