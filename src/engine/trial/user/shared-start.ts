import { type Recording, USER_TRACK } from '../../../recording/store/recording-store.ts';
import type { Tracks } from '../tracks.ts';
import { recordedMoves } from './prompt.ts';

/**
 * How many of the agent's calls came before the simulated user first said something else than in
 * `recording`. What differs from there on is the user's draw, and nobody's edit.
 */
export function sharedStart({ spoken }: Tracks, recording: Recording | undefined): number {
  if (spoken.length === 0) return Infinity;
  const before = recordedMoves(recording?.tracks[USER_TRACK] ?? []);
  const other = spoken.find(({ move }, at) => typeof move === 'string' && move !== before[at]);
  return other?.afterExchanges ?? Infinity;
}
