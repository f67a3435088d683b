import { InfrastructureError } from '../base/errors.ts';
import type { TrialState } from '../gateway/stages/stage.ts';
import type { Exchange, Miss } from '../types/exchange.ts';
import type { ServiceRequest, ServiceTraffic } from '../types/service.ts';
import { withDigits } from '../wire/exact-numbers.ts';
import {
  answerOf,
  type Ask,
  Disconnected,
  isWrite,
  type ServiceAnswer,
  type ServiceHandler,
  type ServiceStage,
  standInFor,
  targetOf,
} from './ask.ts';
import type { Entry } from './follower.ts';
import { noteToolResult } from './mcp/calls.ts';
import { WorldStage, type WorldSetting } from './world-stage.ts';

/** Where a transport hands what the agent sends to anything but a model. */
export interface ServiceDesk {
  /** Rejects, with the reason for the agent, when the call gets no answer. */
  ask(ask: Ask): Promise<ServiceAnswer>;
  /** Notes a call to a host that is no service. Throws if `network: recorded` refuses it. */
  undeclared(host: string): void;
  /** Ends the trial as `error`, for what cannot be recorded. Gives the error for the agent. */
  fail(cause: unknown): Error;
}

export interface ServicesResult {
  /** With their real values. */
  track: Entry[];
  changed: boolean;
  wroteLive: boolean;
  miss: Miss | null;
  unusedWrites: Exchange['call'][];
}

/** One trial's calls to services. `stages` come before the stand-ins and the recordings. */
export class TrialServices implements ServiceDesk {
  /** In the order they were sent. */
  readonly requests: ServiceRequest[] = [];
  readonly #setting: WorldSetting;
  readonly #last: WorldStage;
  readonly #handle: ServiceHandler;
  readonly #unsettled = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();

  constructor(setting: WorldSetting, stages: readonly ServiceStage[] = []) {
    this.#setting = setting;
    this.#last = new WorldStage(setting);
    this.#handle = [...stages, standInStage(setting.traffic, setting.warnings)].reduceRight(
      (next: ServiceHandler, stage) => (ask) => stage(ask, next, () => this.#unwanted(ask)),
      (ask) => this.#last.answer(ask),
    );
  }

  async ask(ask: Ask): Promise<ServiceAnswer> {
    const { clock, ending }: TrialState = this.#setting.trial;
    clock.check();
    if (ending.told === null && !this.#closing.signal.aborted) {
      const request = requestOf(ask);
      if (ask.service.mcp) request.afterExchanges = this.#setting.trial.log.finished;
      this.requests.push(request);
      const answering = this.#handle(ask).catch((cause: unknown) =>
        cause instanceof Disconnected ? cause : void this.fail(cause),
      );
      this.#unsettled.add(answering);
      const answer = await answering;
      this.#unsettled.delete(answering);
      if (answer instanceof Disconnected) throw ask.caller?.signal?.reason ?? answer;
      request.status = answer?.status ?? null;
      if (answer && ask.service.mcp) noteToolResult(this.requests, request, answer);
      if (answer && ending.told === null) return answer;
    }
    throw this.#refusal();
  }

  undeclared(host: string): void {
    const { run, traffic } = this.#setting;
    if (!traffic.undeclaredHosts.includes(host)) traffic.undeclaredHosts.push(host);
    if (run.network === 'recorded') throw this.fail(refusedHost(host));
  }

  fail(cause: unknown): Error {
    this.#setting.trial.ending.fail(cause);
    return this.#refusal();
  }

  /** Waits for calls under way, which the agent need not have waited for. */
  async settle(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#unsettled);
    await this.#setting.run.mcp.endTrial();
    const { failure } = this.#last;
    if (failure) throw new InfrastructureError(this.#setting.trial.redactor.mask(failure.message));
  }

  result(): ServicesResult {
    const { run, world, own } = this.#setting;
    const { track, changed, miss } = this.#last;
    const writes = ({ call }: Entry): boolean => {
      const service = run.services.find(({ name }) => name === call.service);
      return service !== undefined && isWrite(service, call) && !standInFor(service, call);
    };
    return {
      track,
      changed,
      miss,
      wroteLive: track.some((entry) => entry.sent && writes(entry)),
      unusedWrites: world.unused(own()).flatMap((entry) => (writes(entry) ? entry.call : [])),
    };
  }

  #unwanted({ caller }: Ask): AbortSignal {
    const signals = [this.#closing.signal, this.#setting.trial.ending.signal];
    return AbortSignal.any(caller?.signal ? [caller.signal, ...signals] : signals);
  }

  #refusal(): Error {
    return new Error(`agent-spec: ${this.#setting.trial.ending.told ?? 'the trial has ended.'}`);
  }
}

export function refusedHost(host: string): string {
  return `the agent called ${host}, which \`network: recorded\` refuses. Declare it under \`services\`, or stop the call.`;
}

/** Stand-ins are never recorded, so an edit to one counts at once. */
function standInStage(traffic: ServiceTraffic, warnings: Set<string>): ServiceStage {
  const written = new Set<string>();
  return async (ask, next) => {
    const { service, call } = ask;
    const standIn = standInFor(service, call);
    if (standIn) {
      traffic.standInCalls++;
      if (isWrite(service, call)) written.add(service.name);
      return answerOf(standIn);
    }
    const [follows, liveBefore] = [written.has(service.name), traffic.liveCalls];
    const answer = await next(ask);
    if (follows && traffic.liveCalls > liveBefore) {
      warnings.add(
        `A call to the service ${service.name} went live after a write that \`answers\` stood in for, so its answer does not show that write. If it should, give it an answer too.`,
      );
    }
    return answer;
  };
}

function requestOf({ service, call, form }: Ask): ServiceRequest {
  const { body } = call;
  const request = {
    service: service.name,
    ...targetOf(service, call),
    ...(form && { form }),
    status: null,
  };
  if (body !== null && 'base64' in body) return request;
  return { ...request, body: body && ('json' in body ? withDigits(body.json) : body.text) };
}
