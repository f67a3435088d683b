import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { sum } from '../../base/collections.ts';
import { parseDuration } from '../../base/duration.ts';
import { isObject } from '../../base/json.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import type { TraceToolCall, UserMove } from '../../types/trace.ts';
import type { BuiltIn, PreparedAgent } from '../agent.ts';
import type { MockConfig, ScriptedTurn } from '../config-schemas.ts';
import { runTurns } from '../run-turns.ts';
import { lookUpResult, valueOf } from '../tool-results.ts';
import type { ReportedTrace } from '../trace/reported-trace.ts';

const CHARACTERS_PER_TOKEN = 4;

export function openMockAgent(): BuiltIn<MockConfig> {
  return { prepare: async (config, given) => prepare(config, given), close: async () => {} };
}

function prepare({ script }: MockConfig, config: JsonObject): PreparedAgent {
  const toolSchemas = schemasOf(config.tools);
  const declaredTools = [...toolSchemas.keys()];
  return {
    exclusive: false,
    missingKeys: [],
    async run(trial) {
      const entry = script && draw(script, trial.seed());
      let turn = trial.turnsBefore ?? 0;
      const user = trial.user && {
        next: scriptedUser(trial.user.goal, entry?.turns),
        ...trial.user,
      };
      const trace = await runTurns(
        { ...trial, user },
        {
          async say(input) {
            const scripted = entry
              ? { ...entry, ...entry.turns?.[turn++] }
              : improvise(input, declaredTools);
            return play(scripted, input, config.toolResults);
          },
        },
      );
      return {
        ...trace,
        toolSchemas,
        declaredTools: declaredTools.length > 0 ? declaredTools : null,
      };
    },
  };
}

/** With no model to play the user, it says the script's lines, or else its goal. */
function scriptedUser(goal: string, turns: ScriptedTurn[] = [{}]) {
  return async (_conversation: unknown, turn: number): Promise<UserMove> =>
    turn < Math.max(turns.length, 1) ? (turns[turn]?.user ?? goal) : { reason: 'script' };
}

/** The settings may be any adapter's, so `tools` may hold anything. */
function schemasOf(tools: JsonValue | undefined): Map<string, JsonValue> {
  return new Map(
    (Array.isArray(tools) ? tools : []).flatMap((tool) => {
      const { name, parameters = {} } =
        isObject(tool) && isObject(tool.function) ? tool.function : {};
      return typeof name === 'string' ? [[name, parameters] as const] : [];
    }),
  );
}

function draw<Entry extends { weight?: number }>(script: Entry[], seed: number): Entry | undefined {
  const random = xoroshiro128plus(seed);
  // The first numbers from neighbouring seeds are nearly the same.
  random.jump();
  let point = uniformFloat64(random) * sum(script, ({ weight = 1 }) => weight);
  return script.find(({ weight = 1 }) => (point -= weight) < 0);
}

function improvise(input: string, declaredTools: string[]): ScriptedTurn {
  const said = new Set(wordsOf(input));
  return {
    tools: declaredTools.filter((name) => wordsOf(name).some((word) => said.has(word))),
    output: input,
  };
}

/** `findTrains` and `find_train` both give `find` and `train`. */
function wordsOf(text: string): string[] {
  const words = text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return (words.match(/[a-z\d]+|[^\p{ASCII}\p{P}\s]+/gu) ?? []).map((word) =>
    word.replace(/(?<=...)s$/, ''),
  );
}

function play(turn: ScriptedTurn, input: string, toolResults?: JsonValue): ReportedTrace {
  const { tools = [], output = '', latency = 0 } = turn;
  const toolCalls = tools.map((tool): TraceToolCall => {
    const call = { args: {}, ...(typeof tool === 'string' ? { name: tool } : tool) };
    const outcome = lookUpResult(toolResults, call.name, call.args);
    return outcome ? { result: valueOf(outcome), ...call } : call;
  });
  return {
    output,
    toolCalls,
    error: turn.error,
    steps: turn.steps ?? tools.length + 1,
    tokens: turn.tokens ?? Math.ceil((input.length + output.length) / CHARACTERS_PER_TOKEN),
    latency: typeof latency === 'string' ? parseDuration(latency) : latency,
  };
}
