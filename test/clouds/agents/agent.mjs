// The input names the SDK to call. None is told where its provider is.
async function converse(options) {
  const sdk = await import('@aws-sdk/client-bedrock-runtime');
  const client = new sdk.BedrockRuntimeClient(options);
  const messages = [{ role: 'user', content: [{ text: 'Is the lamp in stock?' }] }];
  const tools = [{ toolSpec: { name: 'stock', inputSchema: { json: { type: 'object' } } } }];
  for (;;) {
    const { stream } = await client.send(
      new sdk.ConverseStreamCommand({ modelId: 'nova-v1:0', messages, toolConfig: { tools } }),
    );
    let [text, input, toolUse] = ['', ''];
    for await (const { contentBlockStart, contentBlockDelta } of stream) {
      toolUse ??= contentBlockStart?.start.toolUse;
      text += contentBlockDelta?.delta.text ?? '';
      input += contentBlockDelta?.delta.toolUse?.input ?? '';
    }
    if (!toolUse) return text;
    const toolResult = { toolUseId: toolUse.toolUseId, content: [{ text: '3 left' }] };
    messages.push(
      { role: 'assistant', content: [{ toolUse: { ...toolUse, input: JSON.parse(input) } }] },
      { role: 'user', content: [{ toolResult }] },
    );
  }
}

let pooled;

const SDKS = {
  bedrock: () => converse({}),
  'bedrock in Paris': () => converse({ region: 'eu-west-3' }),
  'bedrock as work': () => converse({ profile: 'work' }),
  'bedrock as another': () =>
    converse({ credentials: { accessKeyId: 'another-id', secretAccessKey: 'another-secret' } }),
  async 'bedrock over HTTP/1.1'() {
    const { NodeHttpHandler } = await import('@smithy/node-http-handler');
    return converse({ requestHandler: new NodeHttpHandler() });
  },
  async 'bedrock at its own endpoint'() {
    const { NodeHttpHandler } = await import('@smithy/node-http-handler');
    return converse({ endpoint: process.env.OWN_ENDPOINT, requestHandler: new NodeHttpHandler() });
  },
  async 'bedrock on one connection'() {
    const { NodeHttp2Handler } = await import('@smithy/node-http-handler');
    return converse({ requestHandler: (pooled ??= new NodeHttp2Handler()) });
  },
  'bedrock when busy'() {
    const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    const timer = setInterval(block, 1);
    return converse({}).finally(() => clearInterval(timer));
  },
  async vertex() {
    const { GoogleGenAI } = await import('@google/genai');
    const { models } = new GoogleGenAI({ vertexai: true });
    return (await models.generateContent({ model: 'gemini', contents: 'hi' })).text;
  },
  async ollama() {
    const { default: ollama } = await import('ollama');
    const messages = [{ role: 'user', content: 'hi' }];
    return (await ollama.chat({ model: 'm', messages })).message.content;
  },
  async 'ollama at its own host'() {
    const { Ollama } = await import('ollama');
    return new Ollama({ host: process.env.OWN_ENDPOINT }).chat({ model: 'm', messages: [] });
  },
  async gateway() {
    const { generateText } = await import('ai');
    return (await generateText({ model: 'openai/m', prompt: 'hi' })).text;
  },
};

export default (input) => SDKS[input]();
