// The official clients, as an agent uses them. `address` is a URL or an executable.
const capabilities = { sampling: {}, elicitation: {}, roots: {} };
const handlers = {
  'roots/list': () => ({ roots: [{ uri: 'file:///tmp', name: 'root' }] }),
  'elicitation/create': () => ({ action: 'accept', content: { sure: true } }),
  'sampling/createMessage': () => ({
    model: 'm',
    role: 'assistant',
    content: { type: 'text', text: 'said' },
  }),
};

async function legacy(address) {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const client = new Client({ name: 'agent', version: '1' }, { capabilities });
  client.fallbackRequestHandler = async ({ method }) => handlers[method]();
  if (address.startsWith('http')) {
    const http = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
    return [client, new http.StreamableHTTPClientTransport(new URL(address))];
  }
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
  return [client, new StdioClientTransport({ command: address })];
}

async function modern(address) {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const options = { capabilities, versionNegotiation: { mode: 'auto' } };
  const client = new Client({ name: 'agent', version: '2' }, options);
  for (const [method, handle] of Object.entries(handlers)) client.setRequestHandler(method, handle);
  if (address.startsWith('http'))
    return [client, new StreamableHTTPClientTransport(new URL(address))];
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  return [client, new StdioClientTransport({ command: address })];
}

export async function connect(era, address) {
  const [client, transport] = await (era === 'modern' ? modern : legacy)(address);
  await client.connect(transport);
  const heard = [];
  const { onmessage } = transport;
  // oxlint-disable-next-line prefer-add-event-listener
  transport.onmessage = (message, ...rest) => {
    if (message.method?.startsWith('notifications/')) heard.push(message);
    onmessage(message, ...rest);
  };
  const { tools } = await client.listTools();
  const call = async (name, order = 1, options = {}) => {
    const params = { name, arguments: { order }, _meta: { traceparent: crypto.randomUUID() } };
    const rest = era === 'modern' ? [options] : [undefined, options];
    return (await client.callTool(params, ...rest)).content[0].text;
  };
  return { client, tools, call, heard };
}
