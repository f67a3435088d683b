import { openMatcher } from '../matching/matcher.ts';
import type { Exchange, Miss } from '../types/exchange.ts';
import { type Ask, isWrite } from './ask.ts';
import { type Entry, Follower, type Matching } from './follower.ts';

export type Track = readonly Entry[];

export interface Found {
  entry: Entry;
  follower: Follower;
}

/** The services as one trial finds them: its calls so far, followed through any recording. */
export class World {
  readonly #asks: Ask[] = [];
  readonly #followers = new Map<Track, Follower>();
  readonly #matching: Matching;
  /** For each service, the reads since its last write, the latest first. */
  readonly #reads = new Map<string, { asked: Entry; found: Found | undefined }[]>();

  constructor(matching: Matching) {
    this.#matching = matching;
  }

  /** Call it once for each call, before the other methods. */
  add(ask: Ask): void {
    this.#asks.push(ask);
    if (isWrite(ask.service, ask.call)) this.#reads.delete(ask.service.name);
  }

  /** The answer to the latest call in the first of these tracks that has one. */
  find(tracks: readonly Track[]): Found | undefined {
    for (const track of tracks) {
      const follower = this.#follower(track);
      const entry = follower.follow(this.#asks);
      if (entry) return { entry, follower };
    }
    return undefined;
  }

  /** `found` is where its answer came from, unless that was the real service. */
  noteRead({ service }: Ask, asked: Entry, found: Found | undefined): void {
    this.#reads.set(service.name, [{ asked, found }, ...(this.#reads.get(service.name) ?? [])]);
  }

  /** The recorded answer that the same read got last, for polling that outlasts its recording. */
  lastAnswer(ask: Ask): Found | undefined {
    const reads = this.#reads.get(ask.service.name) ?? [];
    const earlier = reads.map(({ asked }) => asked);
    const same = new Follower([], this.#matching).bestMatch(ask, earlier);
    return reads.find(({ asked }) => asked === same)?.found;
  }

  /** Whether the call is in one of these tracks at all, after whichever writes. */
  isRecorded(ask: Ask, tracks: readonly Track[]): boolean {
    return tracks.some((track) => this.#follower(track).bestMatch(ask, track));
  }

  unused(track: Track): Entry[] {
    const follower = this.#follower(track);
    follower.follow(this.#asks);
    return track.filter((entry) => !follower.used.has(entry));
  }

  /** How the call differs from the nearest one of a stored track that is still unused. */
  explain(ask: Ask, track: Track): Miss | null {
    const { policy, scanner } = this.#matching;
    const unused = this.unused(track).filter(({ call }) => call.service === ask.call.service);
    const nearest = openMatcher(unused as Exchange[], policy, scanner).take(ask);
    const request = `${ask.call.method} ${ask.call.path}`;
    if (nearest.kind === 'miss' && nearest.miss) {
      const turn = track.findIndex((entry) => entry === unused[nearest.miss?.turn ?? 0]);
      return { ...nearest.miss, turn, service: ask.call.service };
    }
    if (track.length === 0) return null;
    const change =
      nearest.kind === 'hit'
        ? { path: 'order', expected: `${request} after other writes`, actual: `${request} now` }
        : { path: 'request', expected: null, actual: request };
    return {
      turn: this.#asks.length - 1,
      changes: [change],
      hint: null,
      service: ask.call.service,
    };
  }

  #follower(track: Track): Follower {
    let follower = this.#followers.get(track);
    if (follower?.entries.length !== track.length || follower.entries.at(-1) !== track.at(-1)) {
      follower = new Follower(track, this.#matching);
      this.#followers.set(track, follower);
    }
    return follower;
  }
}
