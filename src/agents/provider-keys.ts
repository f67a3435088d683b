import { isDistinctive } from '../base/secret-names.ts';
import { keysInAwsFiles } from '../gateway/clouds/aws-files.ts';
import { DUMMY_KEY } from '../redaction/redactor.ts';
import { variablesInEnvFiles } from '../redaction/variable-secrets.ts';
import type { Environment } from '../types/environment.ts';
import type { AgentSetting } from './agent.ts';
import { awsPlaceholders, BEDROCK_KEY } from './clouds/aws-placeholders.ts';
import { googlePlaceholders } from './clouds/google-placeholders.ts';
import { PRESETS } from './model/presets.ts';
import type { OwnCode } from './process/own-code.ts';
import { readVariable } from './variables.ts';

/** Keys that frameworks read, for providers with no preset or under a name of their own. */
const OTHER_KEYS = [
  'GOOGLE_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'AI_GATEWAY_API_KEY',
  'AZURE_API_KEY',
  'CEREBRAS_API_KEY',
  'COHERE_API_KEY',
  'FIREWORKS_API_KEY',
  'MISTRAL_API_KEY',
  'TOGETHER_API_KEY',
  'XAI_API_KEY',
  'ZHIPUAI_API_KEY',
];

/** Credentials that no SDK needs in order to start: replaced when set, and never added. */
const OPTIONAL_KEYS = [
  'ANTHROPIC_AUTH_TOKEN',
  BEDROCK_KEY,
  'AZURE_OPENAI_AD_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'OPENAI_ADMIN_KEY',
  'VERCEL_OIDC_TOKEN',
];

/** An SDK takes any one of these, and could prefer the dummy key to the real one beside it. */
const ALTERNATIVES = [
  ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  ['AZURE_OPENAI_API_KEY', 'AZURE_OPENAI_AD_TOKEN'],
  ['AI_GATEWAY_API_KEY', 'VERCEL_OIDC_TOKEN'],
];

export const USUAL_KEYS = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'GEMINI_API_KEY'];

export interface KeyPlan {
  /** The variables to lay over the environment. */
  changes: Record<string, string>;
  missing: string[];
  /** The environment as it was, over the `.env` files that the agent may load. */
  userEnv: Environment;
}

/** What is known of an agent of the user's own. */
interface OwnAgent {
  /** The variables that the spec names as keys. */
  keys: string[];
  code?: OwnCode;
}

/**
 * The dummy key for the provider keys that `env` lacks, and in a keyless run for all of them.
 * With no `agent`, the plan is for tools, hooks or checks.
 */
export function planKeys(env: Environment, setting: AgentSetting, agent?: OwnAgent): KeyPlan {
  const ownKeys = agent?.keys ?? [];
  const presetKeys = Object.values(PRESETS).flatMap(({ keyVariable }) => keyVariable ?? []);
  const needed = [
    ...ownKeys,
    ...presetKeys.filter((name) => !OPTIONAL_KEYS.includes(name)),
    ...OTHER_KEYS,
  ];
  const values = [...needed, ...OPTIONAL_KEYS].flatMap((name) => readVariable(env, name) ?? []);
  for (const value of values) setting.addSecret(value);

  const lacks = (name: string): boolean =>
    (ALTERNATIVES.find((names) => names.includes(name)) ?? [name]).every(
      (alternative) => readVariable(env, alternative) === undefined,
    );
  const replaced = setting.keyless
    ? [...needed, ...Object.keys(env).filter((name) => holdsKey(name, env, values))]
    : needed.filter(lacks);
  const files = agent?.code ? [agent.code.variables] : variablesInEnvFiles(setting.dir).reverse();
  const userEnv = Object.assign({}, ...files, env) as Environment;
  // A replay signs nothing, and would never learn them.
  keysInAwsFiles(userEnv).filter(isDistinctive).forEach(setting.addSecret);
  const ofClouds = Object.entries({
    ...awsPlaceholders(userEnv, setting.keyless, agent?.code),
    ...(agent && googlePlaceholders(userEnv, ownKeys, setting.keyless)),
  }).filter(([name]) => name in env || !agent?.code?.find(fallbackFor(name)));
  const changes: Record<string, string> = {
    ...Object.fromEntries(replaced.map((name) => [name, DUMMY_KEY])),
    ...Object.fromEntries(ofClouds),
  };
  // That SDK would send the dummy key to OpenAI with its traces.
  if (replaced.includes('OPENAI_API_KEY')) changes.OPENAI_AGENTS_DISABLE_TRACING = '1';

  // Which key the agent needs is unknown, so the advice names the likeliest.
  const named = [...new Set([...ownKeys, ...needed.filter((name) => env[name] === '')])];
  return { changes, userEnv, missing: (named.length > 0 ? named : USUAL_KEYS).filter(lacks) };
}

/** As in `getenv("AWS_REGION", "eu-west-1")`, or `env.AWS_REGION ?? 'eu-west-1'`. */
function fallbackFor(name: string): RegExp {
  const reading = String.raw`(?:get|getenv|setdefault)\(\s*['"]${name}['"](?:,|\) or)`;
  return new RegExp(String.raw`(?:${reading}|\.${name}\s*(?:\?\?|\|\|)=?)\s*(?!\s|None|['"]{2})`);
}

/** Shorter keys are words such as `test` or `none`, which other variables hold by chance. */
const SHORTEST_REAL_KEY = 12;

/** A key may have been copied to a variable of any name. */
function holdsKey(name: string, env: Environment, keys: string[]): boolean {
  const value = readVariable(env, name);
  if (value === undefined) return false;
  return (
    OPTIONAL_KEYS.includes(name) || (value.length >= SHORTEST_REAL_KEY && keys.includes(value))
  );
}
