import type { Fetch } from '../../types/environment.ts';
import type { ToolOutcome } from '../../types/injection.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { parseKeepingDigits } from '../../wire/exact-numbers.ts';
import type { ModelConfig } from '../config-schemas.ts';
import type { Endpoint } from './endpoint.ts';

/** What every request of a conversation has in common. */
export interface ChatSettings extends Pick<ModelConfig, 'temperature' | 'maxTokens'> {
  endpoint: Endpoint;
  model: string;
  system: string | undefined;
  tools: NonNullable<ModelConfig['tools']>[number]['function'][];
  /** `params.tools`, in the provider's own shape. */
  providerTools: JsonValue[];
  params: JsonObject;
}

export interface RequestedCall {
  id: string | undefined;
  name: string;
  /** Undefined when the model's arguments were not JSON. */
  args: unknown;
}

export interface Step {
  text: string;
  calls: RequestedCall[];
  /** The provider's word for why the reply ended, unless it ended normally. */
  cutShortBy: string | undefined;
  /** The provider asks to be called again with no new message. */
  paused?: boolean;
}

/** A conversation in one provider's shape. Each reply joins the history untouched. */
export interface Chat {
  addInput(text: string): void;
  /** An answer from before the trial. */
  addAnswer(text: string): void;
  addResults(results: { call: RequestedCall; outcome: ToolOutcome }[]): void;
  next(signal: AbortSignal): Promise<Step>;
}

export type Driver = (settings: ChatSettings, fetch: Fetch) => Chat;

/** The trial's clock is the only time-out. This is the longest that a timer can wait. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Some compatible providers send an object, or nothing for a tool without arguments. */
export function readArguments(args: unknown): unknown {
  return typeof args === 'string' ? parseKeepingDigits(args.trim() || '{}') : (args ?? {});
}

/** Builds an SDK client out of sight of variables that it reads with no option to say no. */
export function withoutVariables<T>(names: string[], build: () => T): T {
  const hidden = names.filter((name) => name in process.env);
  const values = Object.fromEntries(hidden.map((name) => [name, process.env[name]]));
  for (const name of hidden) delete process.env[name];
  try {
    return build();
  } finally {
    Object.assign(process.env, values);
  }
}
