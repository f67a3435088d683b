import { InputError, messageOf } from '../base/errors.ts';
import type { Recording } from '../recording/store/recording-store.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { CassetteSettings, Contract, Suite } from '../types/contract.ts';
import type { Mode } from '../types/report.ts';
import type { Service } from '../types/service.ts';
import { isMcpCall } from '../wire/service/mcp.ts';
import {
  answerOf,
  describeAsk,
  isWrite,
  type KnownService,
  liveAllows,
  standInFor,
} from './ask.ts';
import { ContractServices } from './contract-services.ts';
import { Dummies } from './dummies.ts';
import type { Entry } from './follower.ts';
import { HttpServices } from './http/http-services.ts';
import type { StartServer } from './mcp/link.ts';
import { McpServices } from './mcp/mcp-services.ts';
import { createStartup } from './mcp/startup.ts';
import { refusedHost, type ServiceDesk } from './trial-services.ts';

interface Setting {
  mode: Mode;
  redactor: Redactor;
  signal: AbortSignal;
  warn: (message: string) => void;
  /** Fills in each `${VAR}`; null if one is not set. */
  expand: (text: string) => string | null;
  startServer: StartServer;
  /** Those of every contract. */
  readRecordings: () => Recording[];
}

/** The suite's services in one run. Only a suite that has some loads this folder. */
export class RunServices {
  readonly services: KnownService[];
  readonly network: Suite['network'];
  readonly cassettes: CassetteSettings;
  readonly mode: Mode;
  readonly redactor: Redactor;
  readonly signal: AbortSignal;
  readonly dummies: Dummies;
  readonly http: HttpServices;
  readonly mcp: McpServices;
  /** For calls made while no trial runs, such as at a module's top level. */
  readonly outsideTrials: ServiceDesk;
  readonly #tokens = new Map<string, Entry>();

  constructor(suite: Suite, setting: Setting) {
    this.services = suite.services.map((service) => locate(service, setting));
    this.network = suite.network;
    this.cassettes = suite.cassettes;
    this.mode = setting.mode;
    this.redactor = setting.redactor;
    this.signal = setting.signal;
    this.dummies = new Dummies(setting.redactor);
    this.mcp = new McpServices(this.services, setting);
    const overHttp = this.services.filter(({ command }) => command === null);
    this.http = new HttpServices(overHttp, setting.redactor, this.mcp.http);
    this.outsideTrials = deskOutsideTrials(
      suite.network,
      setting,
      createStartup(this, setting.readRecordings),
    );
  }

  forContract(contract: Contract, stored: () => Recording[]): ContractServices {
    return new ContractServices(this, contract, stored);
  }

  /**
   * The track, with the token fetches that the agent made in other trials and then kept. Any trial
   * may be the first of a later run, and have to fetch them.
   */
  withTokens(track: readonly Entry[]): Entry[] {
    const own = track.filter(({ call }) => call.effect === 'token');
    const others = [...this.#tokens].filter(([key]) => !own.some((each) => keyOf(each) === key));
    const kept = others.map(([, entry]) => entry);
    // An agent that calls no tool in this trial has connected all the same.
    return [...track, ...kept.filter(({ call }) => track.length > 0 || isMcpCall(call))];
  }

  noteToken(entry: Entry): void {
    this.#tokens.set(keyOf(entry), entry);
  }
}

function keyOf({ call }: Entry): string {
  const { service, method, path, headers, body } = call;
  return JSON.stringify([service, path, isMcpCall(call) && [method, headers, body]]);
}

function locate(service: Service, { expand }: Setting): KnownService {
  const alias = `http://${service.name.toLowerCase().replaceAll('_', '-')}.agentspec.invalid`;
  if (service.command !== null) {
    const command = service.command.map(expand).filter((word) => word !== null);
    const origin = command.length === service.command.length ? '' : null;
    return { ...service, command, alias, origin, basePath: '' };
  }
  const expanded = expand(service.url);
  if (expanded === null) {
    // Without `env`, calls are known only by their address, so they would slip past.
    if (service.env !== null) return { ...service, alias, origin: null, basePath: '' };
    throw new InputError(
      `services.${service.name}.url is ${service.url}, and a variable in it is not set. Set it, or give the service an \`env\`.`,
    );
  }
  const url = /^https?:\/\//i.test(expanded) && URL.canParse(expanded) ? new URL(expanded) : null;
  if (url === null || url.username || url.password || url.search) {
    throw new InputError(
      `services.${service.name}.url must be an http:// or https:// URL with no user, password or query. Let the agent send those.`,
    );
  }
  return { ...service, alias, origin: url.origin, basePath: url.pathname.replace(/\/+$/, '') };
}

function deskOutsideTrials(
  network: Suite['network'],
  setting: Setting,
  startup: ReturnType<typeof createStartup>,
): ServiceDesk {
  const fail = (cause: unknown): Error => {
    const message = messageOf(cause);
    setting.warn(`Outside any trial, ${message}`);
    return new Error(`agent-spec: ${message}`);
  };
  return {
    fail,
    undeclared(host) {
      if (network === 'recorded') throw fail(refusedHost(host));
      setting.warn(`Outside any trial, the agent called ${host}, which is not a declared service.`);
    },
    async ask(ask) {
      const { service, call } = ask;
      const standIn = standInFor(service, call);
      if (standIn) return answerOf(standIn);
      if (service.mcp && call.effect === 'token') {
        const answer = await startup(ask).catch((cause: unknown) => Promise.reject(fail(cause)));
        if (answer) return answer;
        throw fail(
          `${describeAsk(ask)} has no recorded answer, and may not go live. Record it in auto mode, and commit the cassettes.`,
        );
      }
      const advice = 'Make the call while the agent handles an input, or give it one of `answers`.';
      if (setting.mode === 'replay' || isWrite(service, call) || !liveAllows(ask)) {
        throw fail(`${describeAsk(ask)} was refused, as nothing is recorded there. ${advice}`);
      }
      setting.warn(`Outside any trial, ${describeAsk(ask)} went live, unrecorded. ${advice}`);
      return ask.send(setting.signal, new Map());
    },
  };
}
