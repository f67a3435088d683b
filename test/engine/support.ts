import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { EngineOptions } from '../../src/engine/options.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { memoryStore, type RecordingStore } from '../../src/recording/store/recording-store.ts';
import { createProject } from '../support/project.ts';
import { chatReply, type Received, startServer } from '../support/server.ts';

export const LEAKED = `sk-proj-${'Zx81'.repeat(8)}`;

/** The real engine, in this process, with a model and a judge whose answers a test sets. */
export async function startEngine(files: Record<string, string> = {}) {
  const model = {
    says: 'good' as Parameters<typeof chatReply>[0],
    judge: (_prompt: string) => true,
    judged: 0,
  };
  const server = await startServer(({ body }: Received) => {
    if (!body.model.startsWith('judge')) {
      return chatReply(body.messages.at(-1).role === 'tool' ? 'good' : model.says);
    }
    model.judged++;
    const verdict = model.judge(body.messages.at(-1).content) ? 'pass' : 'fail';
    return chatReply(JSON.stringify({ reason: 'So it is.', verdict }));
  });
  const project = createProject(files);
  const endpoint = (name: string) => ({ model: name, baseURL: server.url, apiKey: '${MY_KEY}' });

  /** One contract of one trial. */
  async function run(contract: object, top: any = {}, options: EngineOptions = {}) {
    const spec = {
      agent: 'openai',
      ...top,
      agentConfig: { ...(top.agent ? {} : endpoint('model')), ...top.agentConfig },
      judge: { agent: 'openai', agentConfig: endpoint(top.judge ?? 'judge') },
      contracts: [{ name: 'c', input: 'hi', sample: 1, passRate: 1, ...contract }],
    };
    project.write('agent-spec.yaml', JSON.stringify(spec));
    const env = { MY_KEY: 'made-up-key-81c3', ...options.env };
    const report = await runEngine({ cwd: project.dir, ...options, env });
    return { report, ...report.contracts[0], calls: report.totals.liveCalls };
  }

  return {
    model,
    project,
    server,
    run,
    stored() {
      const folder = project.path('.agentspec');
      return readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
        .join('\n');
    },
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}

/** Keeps recordings as the first release did: with no notes on assertions or on the judge's calls. */
export function olderStore(): RecordingStore {
  const store = memoryStore();
  const notes = ['checked', 'question', 'address'];
  const strip = (key: string, value: unknown) => (notes.includes(key) ? undefined : value);
  return {
    ...store,
    settle: (contract, settlement) =>
      store.settle(contract, {
        ...settlement,
        used: JSON.parse(JSON.stringify(settlement.used, strip)),
      }),
  };
}
