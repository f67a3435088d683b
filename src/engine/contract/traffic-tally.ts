import { AGENT_TRACK, USER_TRACK } from '../../recording/store/recording-store.ts';
import type { ContractServices } from '../../services/contract-services.ts';
import type { ContractReport, Divergence, Spend } from '../../types/report.ts';
import { addSpend, openingSpend, type Pricing, type TrackSpend } from '../results/spend.ts';
import { JUDGE_TRACK } from '../trial/check.ts';
import type { Tracks } from '../trial/tracks.ts';
import { sharedStart } from '../trial/user/shared-start.ts';
import type { Sample } from './sample-trials.ts';

type Traffic = Pick<
  ContractReport,
  'divergence' | 'spend' | 'judgeSpend' | 'userSpend' | 'services' | 'warnings'
>;

/** Adds up what a contract's trials sent, and gives it the names that the report has for it. */
export class TrafficTally {
  readonly #opening: Spend;
  readonly #spend: TrackSpend = new Map();
  readonly #divergences: Divergence[] = [];
  readonly #warnings = new Set<string>();

  readonly #services: ContractServices | undefined;

  constructor(pricing: Pricing, services?: ContractServices) {
    this.#services = services;
    this.#opening = openingSpend(pricing);
  }

  add(trial: number, tracks: Tracks): void {
    const { spend, played } = tracks;
    for (const [track, more] of spend) this.#spend.set(track, addSpend(this.#spent(track), more));
    const { miss, warnings = [] } = played.get(AGENT_TRACK) ?? {};
    // What follows other words of a simulated user was bound to differ.
    const isOwn = miss && miss.turn < sharedStart(tracks, tracks.followed()?.recording);
    const first = this.#services?.misses.get(trial) ?? (isOwn && miss);
    if (first) this.#divergences.push({ trial, ...first });
    for (const warning of warnings) this.#warnings.add(warning);
  }

  report({ reason, trials }: Sample): Traffic {
    // A miss explains nothing if the verdict was reached without its trial.
    const [divergence = null] = this.#divergences
      .filter(({ trial }) => reason !== null || trials.some(({ index }) => index === trial))
      .sort((a, b) => a.trial - b.trial);
    return {
      divergence,
      spend: this.#spent(AGENT_TRACK),
      judgeSpend: this.#spent(JUDGE_TRACK),
      ...(this.#spend.has(USER_TRACK) && { userSpend: this.#spent(USER_TRACK) }),
      ...this.#services?.report(),
      warnings: [...this.#warnings, ...(this.#services?.warnings ?? [])].sort(),
    };
  }

  #spent(track: string): Spend {
    return this.#spend.get(track) ?? this.#opening;
  }
}
