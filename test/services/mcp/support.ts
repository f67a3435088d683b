import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runEngine } from '../../../src/engine/run-suite.ts';
import type { Mode } from '../../../src/types/report.ts';
import { createProject } from '../../support/project.ts';
import { startServer } from '../../support/server.ts';

export type Era = 'legacy' | 'modern';
export type Transport = 'stdio' | 'json' | 'sse';

export const SHOP = join(import.meta.dirname, 'shop.mjs');
export const CLIENT = pathToFileURL(join(import.meta.dirname, 'client.mjs')).href;

interface Changes {
  service?: object;
  top?: object;
  contract?: object;
  mode?: Mode;
  env?: object;
  /** The module's top level. */
  start?: string;
}

/** The official server of an era, over Streamable HTTP. A legacy one keeps sessions. */
async function serveShop(era: Era, transport: Transport, log: (line: string) => void) {
  const { legacyShop, modernShop } = await import(SHOP);
  const { createMcpHandler } = await import('@modelcontextprotocol/server');
  const { WebStandardStreamableHTTPServerTransport: Session } =
    await import('@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js');
  const sessions = new Map<string | null, InstanceType<typeof Session>>();
  const responseMode = transport === 'json' ? 'auto' : 'sse';
  const modern = createMcpHandler(() => modernShop(log), { responseMode });

  async function legacy(request: Request) {
    const known = sessions.get(request.headers.get('mcp-session-id'));
    const session: InstanceType<typeof Session> =
      known ??
      new Session({
        sessionIdGenerator: randomUUID,
        enableJsonResponse: transport === 'json',
        onsessioninitialized: (id) => void sessions.set(id, session),
        onsessionclosed: (id) => void sessions.delete(id),
      });
    if (!known) await (await legacyShop(log)).connect(session);
    return session.handleRequest(request);
  }

  const server = await startServer(async ({ method, headers, body }, outgoing) => {
    const request = new Request('http://127.0.0.1/mcp', {
      method,
      headers: headers as Record<string, string>,
      body: body ? JSON.stringify(body) : null,
    });
    const response = await (era === 'modern' ? modern.fetch(request) : legacy(request));
    outgoing.writeHead(response.status, [...response.headers].flat()).flushHeaders();
    for await (const chunk of response.body ?? []) outgoing.write(chunk);
    outgoing.end();
  });
  return { ...server, sessions };
}

/**
 * A suite with the MCP service `shop`, and a module agent. `run` takes the body of the agent's
 * function, in which `open()` gives what `connect` in client.mjs does.
 */
export async function startMcp(transport: Transport, era: Era, clientEra = era) {
  const project = createProject();
  const logged: string[] = [];
  const server =
    transport === 'stdio' ? null : await serveShop(era, transport, (line) => logged.push(line));
  const mcp = server ? `${server.url}/mcp` : [process.execPath, SHOP, era];
  const lines = () =>
    existsSync(project.path('server.log')) ? project.read('server.log').trim().split('\n') : logged;
  let runs = 0;

  async function report(code: string, changes: Changes = {}) {
    const file = `agent-${runs++}.mjs`;
    project.write(
      file,
      `import { connect } from '${CLIENT}';
       const open = (address = process.env.SHOP_MCP) => connect('${clientEra}', address);
       ${changes.start ?? ''}
       export default async (input, context) => { ${code} };`,
    );
    const spec = {
      agent: `./${file}`,
      services: { shop: { mcp, env: 'SHOP_MCP', ...changes.service } },
      ...changes.top,
      contracts: [
        {
          name: 'refunds',
          id: 'refunds',
          input: 'hi',
          sample: 1,
          timeout: '40s',
          assertions: [{ must_not_error: true }],
          ...changes.contract,
        },
      ],
    };
    project.write('agent-spec.yaml', JSON.stringify(spec, null, 2));
    const env = { PATH: process.env.PATH, ...changes.env };
    return runEngine({ cwd: project.dir, env, mode: changes.mode });
  }

  return {
    project,
    server,
    report,
    async run(...args: Parameters<typeof report>) {
      const result = (await report(...args)).contracts[0]!;
      const trial = result.trials[0];
      return { ...result, trial, output: trial?.error ?? trial?.output ?? result.reason };
    },
    /** The tool calls that the real server ran. */
    ran: () => lines().filter((line) => !line.startsWith('start')),
    /** Of each stdio server that was started. */
    pids: () => lines().flatMap((line) => (line.startsWith('start') ? Number(line.slice(6)) : [])),
    cassette: () => project.read('.agentspec/agent-spec/cassettes/refunds.json'),
    async [Symbol.asyncDispose]() {
      await server?.close();
      project.remove();
    },
  };
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
