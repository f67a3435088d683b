// One shop, as an MCP server of either era. As a program, it serves the era that it is given on stdio.
import { appendFileSync } from 'node:fs';
import * as z from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const order = z.object({ order: z.number() });
const readOnly = { readOnlyHint: true };
const confirmation = {
  message: 'Sure?',
  requestedSchema: { type: 'object', properties: { sure: { type: 'boolean' } } },
};

function addTools(server, log, description) {
  const refunded = [];
  const add = (name, config, run) =>
    server.registerTool(name, { inputSchema: order, ...config }, (args, context) => {
      log(`${name} ${args.order}`);
      return run(args, context);
    });
  add('find', { description, annotations: readOnly }, (args) =>
    text(JSON.stringify({ ...args, refunded: refunded.includes(args.order), at: Math.random() })),
  );
  add('refund', {}, (args) => text(`refunds: ${refunded.push(args.order)}`));
  add('break', {}, () => ({ ...text('The ledger is locked'), isError: true }));
  add('slow', { annotations: readOnly }, async (args) => {
    await new Promise((resolve) => setTimeout(resolve, args.order));
    return text(`slow ${args.order}`);
  });
  return add;
}

export async function legacyShop(log, description = 'Finds an order') {
  const { McpServer } = await import('@modelcontextprotocol/sdk/server/mcp.js');
  const shop = new McpServer({ name: 'shop', version: '1' }, { capabilities: { logging: {} } });
  const add = addTools(shop, log, description);
  add('count', {}, async (_args, { _meta, sendNotification }) => {
    const params = { progressToken: _meta.progressToken, progress: 1, total: 2 };
    await sendNotification({ method: 'notifications/progress', params });
    await sendNotification({
      method: 'notifications/message',
      params: { level: 'info', data: 'hi' },
    });
    return text('counted');
  });
  add('ask', {}, async (_args, { requestId }) => {
    const related = { relatedRequestId: requestId };
    const { roots } = await shop.server.listRoots(undefined, related);
    const { content } = await shop.server.elicitInput(confirmation, related);
    const messages = [{ role: 'user', content: { type: 'text', text: 'Say it' } }];
    // Not tied to the call, so over HTTP it goes on the stream of the GET.
    const said = await shop.server.createMessage({ messages, maxTokens: 5 });
    return text(`${roots[0].name} ${String(content.sure)} ${said.content.text}`);
  });
  add('unlock', {}, () => (add('extra', {}, () => text('extra')), text('unlocked')));
  return shop;
}

export async function modernShop(log, description = 'Finds an order') {
  const { McpServer, acceptedContent, inputRequired } =
    await import('@modelcontextprotocol/server');
  const shop = new McpServer({ name: 'shop', version: '2' });
  const add = addTools(shop, log, description);
  add('count', {}, async (_args, { mcpReq }) => {
    const params = { progressToken: mcpReq['_meta'].progressToken, progress: 1, total: 2 };
    await mcpReq.notify({ method: 'notifications/progress', params });
    return text('counted');
  });
  add('ask', {}, (_args, { mcpReq }) => {
    const given = acceptedContent(mcpReq.inputResponses, 'sure');
    if (given) return text(`sure ${String(given.sure)}`);
    const inputRequests = { sure: inputRequired.elicit(confirmation) };
    return inputRequired({ inputRequests, requestState: `state ${Math.random()}` });
  });
  return shop;
}

const [, script, era, description] = process.argv;
if (script === import.meta.filename) {
  const log = (line) => appendFileSync('server.log', `${line}\n`);
  log(`start ${process.pid}`);
  if (era === 'modern') {
    const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
    serveStdio(() => modernShop(log, description));
  } else {
    const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
    await (await legacyShop(log, description)).connect(new StdioServerTransport());
  }
}
