import type { Environment } from '../../types/environment.ts';
import type { OwnCode } from './own-code.ts';

/** What a program calls a model with, how its code shows it, and a variable that would route it. */
const CLIENTS: [name: string, sign: RegExp, variable?: string][] = [
  ["Ollama's client for JavaScript", /(?:from |import\(|require\()['"]ollama(?:\/browser)?['"]/],
  [
    'Ollama through the AI SDK or LangChain.js',
    /['"](?:ollama-ai-provider|ai-sdk-ollama|@langchain\/ollama)/,
    'OLLAMA_BASE_URL',
  ],
  ["the AI SDK's gateway", /['"]@ai-sdk\/gateway['"]/],
  ["the AI SDK's gateway", /^(?=[^]*from ['"]ai['"])[^]*\bmodel: *['"][\w-]+\//],
  ['Vertex AI through the AI SDK', /['"]@ai-sdk\/google-vertex/],
  ['Vertex AI through LiteLLM', /['"]vertex_ai(?:_beta)?\//, 'VERTEXAI_API_BASE'],
  ['Bedrock through LiteLLM', /['"]bedrock(?:_converse)?\//, 'AWS_BEDROCK_RUNTIME_ENDPOINT'],
  ['Gemini through LiteLLM', /['"]gemini\/gem/, 'GEMINI_API_BASE'],
  ['Bedrock at an address of its own', /https:\/\/bedrock-runtime\./],
];

/** Says which client no variable brings to the gateway, if the program seems to use one. */
export function findUnroutedClient(
  code: OwnCode,
  env: Environment,
  upstreams: Map<string, string>,
): string | undefined {
  for (const [name, sign, variable = ''] of CLIENTS) {
    const place = upstreams.has(variable) ? undefined : code.find(sign);
    if (place) return `${place} seems to call ${name}`;
  }
  const variable = ['VERTEXAI_PROJECT', 'GOOGLE_VERTEX_PROJECT'].find((name) => env[name]);
  return variable && `${variable} is set, as for Vertex AI through LiteLLM or the AI SDK`;
}
