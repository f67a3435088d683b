import { lookUp } from '../../base/collections.ts';
import { parseDuration } from '../../base/duration.ts';
import { InfrastructureError, InputError } from '../../base/errors.ts';
import { waitAtMost } from '../../base/within-time.ts';
import { TRIAL_HEADER } from '../../gateway/http/forward-headers.ts';
import type { TrialTrace } from '../../types/trace.ts';
import type { AgentSetting, BuiltIn, PreparedAgent, Trial } from '../agent.ts';
import type { CommandLine, HttpConfig } from '../config-schemas.ts';
import { LateCalls, WIND_DOWN_MS } from '../process/late-calls.ts';
import { withStderr } from '../process/start-process.ts';
import { Wiring } from '../process/wiring.ts';
import { type Conversation, runTurns } from '../run-turns.ts';
import { checkUrl, expand, expandAll } from '../variables.ts';
import { checkHistoryIsSent, postTurn, type Target } from './post-turn.ts';
import { createService, type Service } from './service.ts';
import { Switchboard } from './switchboard.ts';

const DEFAULT_READY_TIMEOUT_MS = 60_000;

const SERVICE_KEYS = [
  'start',
  'ready',
  'cwd',
  'env',
  'upstreams',
  'keyEnv',
  'proxy',
  'model',
  'forwardsTrialHeader',
] as const;

type StartedService = Awaited<ReturnType<typeof openService>>;

export function openHttpAgent(setting: AgentSetting): BuiltIn<HttpConfig> {
  const services = new Map<string, Promise<StartedService>>();
  const atAddress = new Map<string, Set<Service>>();
  const lateCalls = new LateCalls();
  const wiring = new Wiring(setting);
  return {
    async prepare(config) {
      const headers = expandAll(config.headers, setting).value;
      const target = {
        ...config,
        url: expandUrl('url', config.url, setting),
        headers,
        warn: setting.warn,
      };
      if (config.start === undefined) return prepareRunning(target, setting);

      // Contracts that differ only in their requests share one service.
      const { start } = config;
      const key = identityOf(config);
      const started = await lookUp(services, key, () =>
        openService(start, config, wiring, setting),
      );
      // Those that differ in more, such as `env`, take turns at their address.
      const rivals = lookUp(atAddress, new URL(target.url).host, () => new Set()).add(
        started.service,
      );
      // A failure comes back in each trial, as its contract's error.
      if (rivals.size === 1) await started.service.ensureRunning().catch(() => {});
      const takeAddress = async (): Promise<void> => {
        for (const rival of rivals) if (rival !== started.service) await rival.stop();
        await started.service.ensureRunning();
      };
      return {
        exclusive: started.exclusive || rivals.size > 1,
        missingKeys: started.missingKeys,
        async run(trial) {
          checkHistoryIsSent(target, trial);
          await trial.gateway.state.clock.without(takeAddress());
          return runOnService(started, target, trial, lateCalls.watch(trial, config.afterReply));
        },
      };
    },
    async close() {
      await lateCalls.drain();
      await Promise.allSettled(
        [...services.values()].map(async (started) => {
          const { service, wires } = await started;
          await service.stop().finally(() => wires.close());
        }),
      );
      await wiring.close();
    },
  };
}

function identityOf(config: HttpConfig): string {
  return JSON.stringify(SERVICE_KEYS.map((name) => config[name]));
}

function expandUrl(field: 'url' | 'ready', url: string, setting: AgentSetting): string {
  const { value, missing } = expand(field, url, setting);
  if (missing.length === 0) return checkUrl(`agentConfig.${field}`, value);
  throw new InputError(`agentConfig.${field} needs ${missing.join(' and ')}, which is not set.`);
}

function prepareRunning(target: Target, { keyless, warn, services }: AgentSetting): PreparedAgent {
  if (services) {
    throw new InputError(
      '`services` and `network` cannot apply to an agent that is already running: its calls would go out unseen. Set agentConfig.start, or remove them.',
    );
  }
  if (keyless) {
    warn(
      'The service was already running, so its model calls are live even in replay mode. To record them, set agentConfig.start.',
    );
  }
  return {
    exclusive: false,
    missingKeys: [],
    async run(trial) {
      checkHistoryIsSent(target, trial);
      return runTurns(trial, {
        say: (input, history) =>
          postTurn(target, { input, history, session: trial.session }, trial.gateway.signal),
      });
    },
  };
}

async function openService(
  command: CommandLine,
  config: HttpConfig,
  wiring: Wiring,
  setting: AgentSetting,
) {
  const program = await wiring.prepare(command, config);
  const { plan } = program;
  const exclusive = !config.forwardsTrialHeader;
  const switchboard = new Switchboard(!exclusive);
  const wires = await program.wire(switchboard);
  const service = createService(
    plan,
    wires.env,
    {
      url:
        config.ready === undefined
          ? new URL(expandUrl('url', config.url, setting)).origin
          : expandUrl('ready', config.ready, setting),
      anyStatus: config.ready === undefined,
      timeoutMs: parseDuration(config.readyTimeout ?? '') ?? DEFAULT_READY_TIMEOUT_MS,
    },
    (start) => wires.starting(identityOf(config), start),
  );
  return { service, wires, switchboard, exclusive, missingKeys: plan.missingKeys };
}

async function runOnService(
  { service, switchboard, exclusive }: StartedService,
  target: Target,
  trial: Trial,
  afterReply: Conversation['afterReply'],
): Promise<TrialTrace> {
  switchboard.running.add(trial);
  const abandon = new AbortController();
  let answered = Promise.resolve(true);
  let stderr = '';

  const trace = await runTurns(trial, {
    say(input, history) {
      const answer = postTurn(target, { input, history, session: trial.session }, abandon.signal);
      answered = answer.then(
        () => true,
        () => false,
      );
      return answer;
    },
    afterReply,
    async end() {
      // Still at work on this trial, the service would make model calls during the next. One that
      // gave no answer may be crashing, and would fail the next.
      if (exclusive && !(await waitAtMost(WIND_DOWN_MS, answered, false))) await service.stop();
      abandon.abort();
      switchboard.running.delete(trial);
      return (stderr = service.takeStderr());
    },
  }).catch((thrown: unknown) => {
    if (!(thrown instanceof InfrastructureError)) throw thrown;
    throw new InfrastructureError(withStderr(thrown.message, stderr), { cause: thrown });
  });

  if (!switchboard.sawUnlabelledCall.has(trial)) return trace;
  throw new InfrastructureError(
    `the service made a model call without the ${TRIAL_HEADER} header, or called a declared service without it. Pass the header on to every such call, or remove forwardsTrialHeader.`,
  );
}
