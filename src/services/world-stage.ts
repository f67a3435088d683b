import { InfrastructureError } from '../base/errors.ts';
import { formatDuration } from '../base/format.ts';
import { parseJson } from '../base/json.ts';
import type { TrialState } from '../gateway/stages/stage.ts';
import { mapAnswer } from '../redaction/exchange-texts.ts';
import { mapTexts, type TextMapper } from '../redaction/map-texts.ts';
import { placeholderKind } from '../redaction/placeholders.ts';
import type { Miss } from '../types/exchange.ts';
import type { ServiceTraffic } from '../types/service.ts';
import { type Ask, describeAsk, isWrite, type ServiceAnswer } from './ask.ts';
import type { Entry, Follower } from './follower.ts';
import { HOLDS_DUMMY, type Obstacle, obstacleTo } from './may-go-live.ts';
import type { RunServices } from './run-services.ts';
import type { Found, Track, World } from './world.ts';

export interface WorldSetting {
  run: RunServices;
  trial: TrialState;
  world: World;
  own: () => Track;
  /** All the contract's stored tracks. They are read only when the trial's own has no answer. */
  stored: () => Track[];
  /** The tracks of this run's trials of the contract, finished or not. */
  fresh: Track[];
  mayGoLive: boolean;
  /** Hooks may have put the services back since another trial wrote to them. */
  hasHooks: boolean;
  /** The services for which the trial has started again, and that replay nothing. */
  allLive: Set<string>;
  traffic: ServiceTraffic;
  warnings: Set<string>;
}

/** The last stage of a service's calls: a recorded answer, or else the real service's. */
export class WorldStage {
  /** This trial's exchanges in the order they started, with their real values. */
  readonly track: Entry[] = [];
  miss: Miss | null = null;
  /** Some answer did not come from the trial's own recording. */
  changed = false;
  /** Why a call got no answer. It may be known only after the trial's time is up. */
  failure: InfrastructureError | undefined;
  readonly #setting: WorldSetting;
  readonly #missedWrites = new Set<string>();
  readonly #given = new Set<Entry | undefined>();
  #underWay = 0;
  #batch = { number: -1, from: undefined as Follower | undefined, was: -1, shiftMs: 0 };

  constructor(setting: WorldSetting) {
    this.#setting = setting;
    setting.fresh.push(this.track);
  }

  async answer(ask: Ask): Promise<ServiceAnswer | null> {
    const choice = this.#choose(ask);
    if (choice && 'reason' in choice) return this.#refuse(ask, choice);

    const { run, world, own, trial, traffic } = this.#setting;
    const isOwn = choice !== undefined && own().includes(choice.entry);
    const startMs = this.#place(choice, isOwn);
    const began = performance.now();
    const entry: Entry = {
      call: { ...ask.call, batch: this.#batch.number },
      answer: choice ? this.#replay(ask, choice) : this.#send(ask),
      startMs,
      latencyMs: 0,
      sent: choice ? choice.entry.sent : true,
    };
    // Before any wait, so that another trial with the same call shares this answer.
    this.track.push(entry);
    if (!isWrite(ask.service, ask.call)) world.noteRead(ask, entry, choice);
    else if (choice && (!entry.sent || this.#setting.hasHooks)) {
      this.#missedWrites.add(ask.service.name);
    }

    this.#underWay++;
    let answer: ServiceAnswer;
    try {
      entry.answer = answer = await entry.answer;
    } catch (cause) {
      this.track.splice(this.track.indexOf(entry), 1);
      if (cause instanceof InfrastructureError) this.failure ??= cause;
      throw cause;
    } finally {
      this.#underWay--;
    }
    const waitedMs = Math.floor(performance.now() - began);
    entry.latencyMs = choice ? choice.entry.latencyMs : waitedMs;
    if (ask.call.effect === 'token' && answer.status < 300) run.noteToken(entry);
    this.changed ||= !isOwn;
    traffic[choice ? 'replayedCalls' : 'liveCalls']++;
    if (choice)
      trial.clock.addReplayed({ startMs, latencyMs: Math.max(0, entry.latencyMs - waitedMs) });
    return answer;
  }

  /** Undefined: go live. */
  #choose(ask: Ask): Found | Obstacle | undefined {
    const { run, world, own, stored, fresh, allLive, mayGoLive, trial } = this.#setting;
    const { service, call } = ask;
    world.add(ask);
    const replays = run.mode !== 'live' && !allLive.has(service.name);
    const others = replays && !ask.isPrivate ? fresh.filter((track) => track !== this.track) : [];
    // Record mode falls back on the stored tracks only for what may not go live.
    const trusts = replays && run.mode !== 'record';
    const found = (trusts && (world.find([own()]) ?? world.find(stored()))) || world.find(others);
    if (found) return found;

    const writes = isWrite(service, call);
    const again = replays && !writes ? world.lastAnswer(ask) : undefined;
    if (again && !again.entry.sent) return again;
    const obstacle = obstacleTo(ask, {
      modeAllows: mayGoLive && run.mode !== 'replay',
      missedWrite: this.#missedWrites.has(service.name),
      recordedWrite: writes && trusts && world.isRecorded(ask, [own(), ...stored()]),
      holdsDummy: !run.dummies.heldBy(ask).every((dummy) => run.dummies.canRenew(dummy)),
    });
    const fallback =
      obstacle && (again ?? (run.mode === 'record' ? world.find(stored()) : undefined));
    if (fallback) return fallback;
    // After the model has left its recording, other calls to services are to be expected.
    if (trusts && (obstacle || trial.log.miss === null))
      this.miss ??= maskMiss(world.explain(ask, own()), trial);
    return obstacle ?? undefined;
  }

  #refuse(ask: Ask, { reason, fromReplay }: Obstacle): null {
    const { trial, allLive } = this.#setting;
    const { name, disposable } = ask.service;
    if (fromReplay && disposable && !allLive.has(name)) {
      allLive.add(name);
      trial.ending.askToRestart();
    } else {
      const whole = trial.redactor.mask(
        `${describeAsk(ask)} has no recorded answer, and ${reason}`,
      );
      trial.ending.end({ kind: 'stale', reason: whole }, whole);
    }
    return null;
  }

  /** Gives the call its batch and its `startMs`. Calls that overlapped when recorded still do. */
  #place(found: Found | undefined, isOwn: boolean): number {
    const { clock, log } = this.#setting.trial;
    const now = Math.round(clock.position());
    const { from, was, number } = this.#batch;
    const isRepeat = this.#given.has(found?.entry);
    this.#given.add(found?.entry);
    if (!found || isRepeat || found.follower !== from || found.entry.call.batch !== was) {
      const onTime = isOwn && !isRepeat && log.counts.live === 0;
      this.#batch = {
        number: this.#underWay > 0 ? number : number + 1,
        from: found?.follower,
        was: found?.entry.call.batch ?? -1,
        shiftMs: found && !onTime ? now - found.entry.startMs : 0,
      };
    }
    return found ? found.entry.startMs + this.#batch.shiftMs : now;
  }

  async #replay(ask: Ask, { entry, follower }: Found): Promise<ServiceAnswer> {
    const { run, warnings } = this.#setting;
    const answer: ServiceAnswer = follower.restore(await entry.answer, ask.call, (placeholder) => {
      if (placeholderKind(placeholder) !== 'secret') {
        warnings.add(
          `An answer of the service ${ask.service.name} held a redacted value that neither the input nor a request holds, so the agent got a dummy. If the value matters, narrow cassettes.redact.`,
        );
      }
      return run.dummies.make(placeholder, ask, () => answer);
    });
    return answer;
  }

  async #send(ask: Ask): Promise<ServiceAnswer> {
    const { run, trial, traffic } = this.#setting;
    const { timeoutMs } = trial.clock;
    // Not the trial's signal: a write that is under way when the trial ends must still be recorded.
    const signal = AbortSignal.any([run.signal, AbortSignal.timeout(timeoutMs)]);
    const send = async (each: Ask, swaps: Map<string, string>): Promise<ServiceAnswer> => {
      const answer = await each.send(signal, swaps).catch((cause: unknown) => {
        if (!signal.aborted) throw cause;
        throw new InfrastructureError(
          `${describeAsk(each)} got no whole answer within ${formatDuration(timeoutMs)}. Run again, or raise \`timeout\`. A stream that never ends cannot be recorded.`,
        );
      });
      if (each !== ask) traffic.liveCalls++;
      // The agent may repeat a token in prose, where nothing else would give it away.
      const learn: TextMapper = (text, role) => {
        if (role === 'secret') trial.redactor.addSecret(text);
        // An MCP tool's result is often JSON inside a text.
        else if (/^\s*[[{]/.test(text)) mapTexts(parseJson(text), learn);
        return text;
      };
      mapAnswer(answer, learn);
      return answer;
    };
    const swaps = await run.dummies.renew(ask, send);
    if (swaps) return send(ask, swaps);
    throw new InfrastructureError(
      `${describeAsk(ask)} was not sent: ${HOLDS_DUMMY}, and the service did not give that value again. Run with --mode record.`,
    );
  }
}

function maskMiss(miss: Miss | null, { redactor }: TrialState): Miss | null {
  return miss && { ...miss, changes: redactor.maskJson(miss.changes) };
}
