import { hashOf } from '../../base/json.ts';
import { matchText } from '../../matching/match-text.ts';
import type { Questions } from '../../matching/replay-session.ts';
import { collectTexts, mapCall } from '../../redaction/exchange-texts.ts';
import { findPlaceholders } from '../../redaction/placeholders.ts';
import type { Call } from '../../types/exchange.ts';

/** The sentence in the prompt that `must_satisfy` writes. No line of the run can start like this. */
const REQUIREMENT = /^The requirement, for .*:\n(.*)$/m;

const UNSURE =
  'A must_satisfy sentence holds a redacted value, and its recorded verdict is from a release that could not tell whether that value has changed. To be sure, run with --mode record.';

/** Ties each of the judge's calls to its sentence, which `ignore` and `redact` would blur. */
export class JudgeQuestions implements Questions {
  #sentence = '';
  readonly #warn: (message: string) => void;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  ask(prompt: string): void {
    this.#sentence = REQUIREMENT.exec(prompt)?.[1] ?? prompt;
  }

  current(): string {
    return hashOf(this.#sentence);
  }

  fits(call: Call): boolean {
    const sentence = this.#sentence;
    const recorded = REQUIREMENT.exec(collectTexts((map) => mapCall(call, map)).join('\n'))?.[1];
    // A judge of the user's own may reword the prompt.
    if (recorded === undefined || recorded === sentence) return true;
    const anyEnd = (_recorded: string, _kind: string, start: number): number[] =>
      Array.from({ length: sentence.length - start }, (_, at) => start + at + 1);
    const options = { slotEnds: anyEnd, anySpacing: false };
    if (matchText(recorded, findPlaceholders(recorded), sentence, options) === null) return false;
    this.#warn(UNSURE);
    return true;
  }
}
