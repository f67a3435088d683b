import { hasOwnAwsEndpoint } from '../../gateway/clouds/aws-files.ts';
import { BEDROCK, BEDROCK_MANTLE, VERTEX } from '../../gateway/clouds/hosts.ts';
import type { Environment } from '../../types/environment.ts';
import type { AgentSetting } from '../agent.ts';
import type { ProcessConfig } from '../config-schemas.ts';
import { PRESETS } from '../model/presets.ts';
import { checkUrl, expand, readVariable, UNKNOWN_ADDRESS } from '../variables.ts';
import type { OwnCode } from './own-code.ts';

/** Gives where another variable's calls go, if it is routed. */
type Lookup = (variable: string) => string | undefined;

const OLLAMA_PORT = 11434;
const OLLAMA = `http://127.0.0.1:${OLLAMA_PORT}`;

/**
 * The base-URL variables that SDKs read, and where calls go when one is not set. Those with no
 * default are routed only when set. A default may follow a variable above it.
 */
const SDK_UPSTREAMS: Record<string, (of: Lookup) => string | null | undefined> = {
  OPENAI_BASE_URL: () => PRESETS.openai.baseURL,
  ANTHROPIC_BASE_URL: () => PRESETS.anthropic.baseURL,
  GOOGLE_GEMINI_BASE_URL: () => PRESETS.google.baseURL,
  AZURE_OPENAI_ENDPOINT: () => null,
  AWS_ENDPOINT_URL_BEDROCK_RUNTIME: (of) => of('AWS_ENDPOINT_URL') ?? BEDROCK,
  ANTHROPIC_BEDROCK_BASE_URL: () => BEDROCK,
  ANTHROPIC_BEDROCK_MANTLE_BASE_URL: () => `${BEDROCK_MANTLE}/anthropic`,
  GOOGLE_VERTEX_BASE_URL: () => VERTEX,
  ANTHROPIC_VERTEX_BASE_URL: () => `${VERTEX}/v1`,
  OLLAMA_HOST: () => OLLAMA,
  // LangChain.js and Pydantic AI disagree on whether this one ends in /v1.
  OLLAMA_BASE_URL: () => null,
  // LlamaIndex's, and LiteLLM's.
  OPENAI_API_BASE: (of) => of('OPENAI_BASE_URL'),
  OLLAMA_API_BASE: () => OLLAMA,
  AZURE_API_BASE: () => null,
  // With this one set, LiteLLM can neither upload a file nor cache a context.
  GEMINI_API_BASE: () => null,
  // LiteLLM prefers this one to a call's own `api_base`, and asks it for secrets too.
  AWS_BEDROCK_RUNTIME_ENDPOINT: () => null,
};

/** Routed whatever the program's files say: its cassettes depend on that. */
const ALWAYS_ROUTED = ['OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL', 'GOOGLE_GEMINI_BASE_URL'];

/** Other ways for a program to say where these calls go, over which the variable would win. */
const OUTRANKED: Record<string, { sign: RegExp; concerns: RegExp }> = {
  OPENAI_API_BASE: {
    sign: /OPENAI_BASE_URL|\bopenai\.base_url|\bopenai_api_base\b/,
    concerns: /llama_index/,
  },
  AWS_ENDPOINT_URL_BEDROCK_RUNTIME: {
    sign: /\bAWS_(?:ENDPOINT_URL|USE_FIPS_ENDPOINT|USE_DUALSTACK_ENDPOINT)\b|use_?(?:fips|dualstack)_?endpoint/i,
    concerns: /bedrock|strands/i,
  },
  OLLAMA_HOST: { sign: /\bollama['", []+serve\b/, concerns: /ollama/ },
};

const OPENAI_BESIDE_AZURE = `AZURE_OPENAI_ENDPOINT is set, so calls to OpenAI itself are not recorded. If the agent makes any, set agentConfig.upstreams.OPENAI_BASE_URL to ${PRESETS.openai.baseURL}; if not, to false.`;

/** For each base-URL variable to point at the gateway, where its calls go from there. */
export function planUpstreams(
  config: ProcessConfig,
  env: Environment,
  setting: AgentSetting,
  code: OwnCode,
): Map<string, string> {
  const upstreams = new Map<string, string>();
  const named = config.upstreams ?? {};
  for (const [variable, url] of Object.entries(named)) {
    if (url === false) continue;
    const { value, missing } = expand('upstreams', url, setting);
    upstreams.set(variable, missing.length > 0 ? UNKNOWN_ADDRESS : value);
  }
  const lookUp: Lookup = (variable) =>
    named[variable] === false ? undefined : (upstreams.get(variable) ?? addressIn(env, variable));
  for (const [variable, fallback] of Object.entries(SDK_UPSTREAMS)) {
    if (variable in named) continue;
    const given = addressIn(env, variable);
    const url = given ?? fallback(lookUp);
    if (url && (given ?? maySet(variable, env, code, setting))) upstreams.set(variable, url);
  }

  const isOnlyDefault = (variable: string): boolean =>
    readVariable(env, variable) === undefined && !(variable in named);
  const hasAzure = upstreams.has('AZURE_OPENAI_ENDPOINT') || env.AZURE_OPENAI_ENDPOINT;
  // Azure's JavaScript client prefers this variable to its endpoint, and throws when given both.
  if (hasAzure && isOnlyDefault('OPENAI_BASE_URL')) {
    upstreams.delete('OPENAI_BASE_URL');
    if (env.OPENAI_API_KEY !== undefined) setting.warn(OPENAI_BESIDE_AZURE);
  }
  // So does LangChain's for Python with this one, even when its endpoint is in the code.
  if ((hasAzure || env.AZURE_OPENAI_API_KEY !== undefined) && isOnlyDefault('OPENAI_API_BASE')) {
    upstreams.delete('OPENAI_API_BASE');
  }
  for (const [variable, url] of upstreams) checkUrl(`the upstream of ${variable}`, url);
  return upstreams;
}

/** Whether a variable that the user has not set can be set without moving the program's calls. */
function maySet(variable: string, env: Environment, code: OwnCode, setting: AgentSetting): boolean {
  const inFiles = Object.keys(code.variables).filter((name) => code.variables[name] && !env[name]);
  if (ALWAYS_ROUTED.includes(variable)) {
    if (inFiles.includes(variable) && !setting.keyless) {
      setting.warn(
        `${variable} in a .env file is passed over, so live calls go to the provider's public address. To use it, export it before the run.`,
      );
    }
    return true;
  }
  const placeOf = (sign: RegExp): string | undefined =>
    inFiles.some((name) => sign.test(name)) ? 'a .env file' : code.find(sign);
  const { sign, concerns } = OUTRANKED[variable] ?? {};
  const isAws = variable.startsWith('AWS_');
  const naming = placeOf(new RegExp(String.raw`\b${variable}\b`, sign ? '' : 'i'));
  const other =
    (sign && placeOf(sign)) ?? (isAws && hasOwnAwsEndpoint(env) && "AWS's configuration");
  // Nothing goes live, and the variable may have been exported when the calls were recorded.
  if (setting.keyless && !other) return true;
  const place = naming ?? other;
  if (naming ?? (place && concerns && code.find(concerns))) {
    setting.warn(
      `${variable} is left unset, since ${place} may give an address of its own. Calls to that address go round the gateway, and are not recorded. To record them, give the address in agentConfig.upstreams.${variable}; false ends this warning.`,
    );
  }
  return !place;
}

function addressIn(env: Environment, variable: string): string | undefined {
  // A fork gets an endpoint that is kept as a secret as an empty variable.
  if (variable.startsWith('AZURE_') && env[variable] === '') return UNKNOWN_ADDRESS;
  const value = readVariable(env, variable);
  if (variable !== 'OLLAMA_HOST' || value === undefined || value.includes('://')) return value;
  // Ollama also takes `0.0.0.0`, `gpu:8080` and `:8080`.
  const [, host, port = OLLAMA_PORT, path] = /^(.*?)(?::(\d+))?(\/.*|)$/.exec(value) ?? [];
  return `http://${host || '127.0.0.1'}:${port}${path}`;
}
