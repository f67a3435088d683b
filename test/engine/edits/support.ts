import { execFileSync } from 'node:child_process';
import type { EngineOptions } from '../../../src/engine/options.ts';
import { runEngine } from '../../../src/engine/run-suite.ts';
import type { Report } from '../../../src/types/report.ts';
import { createProject } from '../../support/project.ts';
import { chatReply, startServer } from '../../support/server.ts';

const TOPICS = ['returns', 'shipping', 'gift cards', 'warranty', 'billing', 'sizes', 'stock'];

/** About 100 characters a line. */
export const rules = (count: number) =>
  Array.from(
    { length: count },
    (_, at) =>
      `Rule ${at + 1}: when a customer asks about ${TOPICS[at % 7]}, give a clear answer and cite section ${at + 101} of the policy.\n`,
  ).join('');

export const PROMPT = `You are a polite assistant.\nAlways look up the order first.\n${rules(60)}`;

export const changes = ({ edits = [] }: Report) =>
  edits.map(({ path, was, now }) => [path, was, now]);

/** A shop's agent in a git repository. Its model looks an order up while the prompt says "Always look". */
export async function startShop(count = 4) {
  const model = { closing: () => 'Your order is paid, and will be with you soon.', skips: false };
  const server = await startServer(({ body: { messages } }) => {
    const last = messages.at(-1);
    const obeys = messages[0].content.includes('Always look') && !model.skips;
    const looksUp = last.role === 'user' && last.content.includes('order') && obeys;
    return chatReply(looksUp ? [{ name: 'get_order', args: { id: 1 } }] : model.closing());
  });
  const project = createProject({ 'prompt.md': PROMPT });
  const tool = {
    name: 'get_order',
    description: 'Finds an order by its number.',
  };
  const spec: any = {
    agent: 'openai',
    agentConfig: {
      model: 'large',
      baseURL: server.url,
      apiKey: '${MY_KEY}',
      systemFile: 'prompt.md',
      temperature: 0.2,
      tools: [{ type: 'function', function: tool }],
      toolResults: { get_order: 'The order is paid in full.' },
    },
    contracts: Array.from({ length: count }, (_, at) =>
      at < 3
        ? {
            name: `Order ${at}`,
            input: `Where is order ${at}?`,
            assertions: [{ must_call_tool: 'get_order' }],
          }
        : {
            name: `Chat ${at}`,
            input: `Hello number ${at}`,
            assertions: [{ must_not_error: true }],
          },
    ),
  };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: project.dir });
  git('init', '-q');
  return {
    model,
    project,
    spec,
    tool,
    git,
    run(options: EngineOptions = {}) {
      project.write('agent-spec.yaml', JSON.stringify(spec, null, 1));
      const env = { MY_KEY: 'made-up-key-81c3', ...options.env };
      return runEngine({ cwd: project.dir, ...options, env });
    },
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}
