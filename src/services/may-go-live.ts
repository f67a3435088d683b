import { DUMMY_KEY } from '../redaction/redactor.ts';
import { type Ask, liveAllows } from './ask.ts';

export interface LiveFacts {
  /** False in replay mode, and for a trial that is tried only because it has a recording. */
  modeAllows: boolean;
  /** A write was replayed that the real service has not got. */
  missedWrite: boolean;
  /** The call is a write that a stored recording holds at another point. */
  recordedWrite: boolean;
  /** The call holds a dummy whose real value cannot be fetched again. */
  holdsDummy: boolean;
}

export interface Obstacle {
  /** The cause and the way out. It follows "… has no recorded answer, and". */
  reason: string;
  /** It would be gone if the trial started again with the service live. */
  fromReplay: boolean;
}

const AFRESH =
  'Give it an answer under `answers`, set `disposable: true` if writes may be sent again, or send them again once with --mode record.';

/** What keeps a call from the real service; null if nothing does. */
export function obstacleTo(ask: Ask, facts: LiveFacts): Obstacle | null {
  const { service, call, unmatched } = ask;
  const fixed = (reason: string): Obstacle => ({ reason, fromReplay: false });
  const fromReplay = (cause: string): Obstacle => ({
    reason: `${cause}. ${AFRESH}`,
    fromReplay: service.live === 'all',
  });

  if (!facts.modeAllows) {
    return fixed('replay mode never goes live. Run in auto mode, and commit the cassettes.');
  }
  if (!liveAllows(ask)) {
    const reads = service.live === 'reads' ? ', list it under `reads` if it changes nothing' : '';
    return fixed(
      `\`live: ${service.live}\` keeps it from the real service. Give it an answer under \`answers\`${reads}, or record it once with \`live: all\`.`,
    );
  }
  if (service.origin === null) {
    return fixed(`a variable in its url, ${service.url}, is not set. Set it, and run again.`);
  }
  if ((JSON.stringify(call) + unmatched).includes(DUMMY_KEY)) {
    return fixed('it carries the dummy key. Set the real one in the environment, and run again.');
  }
  if (facts.missedWrite && call.effect !== 'token') {
    return fromReplay('it follows a replayed write, which the real service never saw');
  }
  if (facts.recordedWrite) {
    return fromReplay('the same write was recorded after other writes, so it is not sent twice');
  }
  return facts.holdsDummy ? fromReplay(HOLDS_DUMMY) : null;
}

export const HOLDS_DUMMY = 'it holds a dummy for a value that was redacted from a replayed answer';
