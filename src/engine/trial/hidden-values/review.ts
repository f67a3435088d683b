// A recording hides secrets, so a replay may show the assertions a stand-in where the live trial had
// the value. With `must_not_contain: sk-`:
//
//   live     "The key is sk-proj-4f8a…"         fails, and the recording notes that it did
//   replay   "The key is [REDACTED_SECRET_1]"   would hold, but the note makes it fail again
//
// A ban that is added later has no note. It is unknown, and the trial has to be played live.
import { resolve } from 'node:path';
import { MIB, readText } from '../../../base/files.ts';
import { hashOf } from '../../../base/json.ts';
import type { CheckContext, Violation } from '../../../checks/assertion.ts';
import { filesOfCheck } from '../../../checks/assertions/custom.ts';
import { assertionKey, describeRule, type KnownRule, NO_ERROR } from '../../../checks/registry.ts';
import type { HiddenValue } from '../../../matching/run-values.ts';
import type { Checked } from '../../../recording/store/recording-store.ts';
import { mapTexts } from '../../../redaction/map-texts.ts';
import { findPlaceholders } from '../../../redaction/placeholders.ts';
import { replaceSpans } from '../../../redaction/spans.ts';
import type { Contract } from '../../../types/contract.ts';
import type { Failure } from '../../../types/report.ts';
import type { TrialTrace } from '../../../types/trace.ts';
import type { RunContext } from '../../suite/run-context.ts';
import { dependsOn, holdsAny } from './depends-on.ts';

const MAX_CHECK_BYTES = 64 * MIB;

const FAILED_LIVE =
  'it failed when this trial was recorded, and the answer held a secret or another value that the recording hides. If the agent has been mended since, run with --mode record';

/** Sets a trial's findings against those made on the real values, and notes them for next time. */
export class HiddenValueReview {
  /** The judge must not be asked anew about a run in which a value is missing. */
  readonly showsStandIn: boolean;
  readonly #dir: string;
  readonly #standIns: string[];
  readonly #before: Checked | undefined;
  readonly #now: Checked;
  readonly #unknown: { assertion: string; always: boolean }[] = [];

  constructor(
    run: RunContext,
    trace: TrialTrace,
    hidden: readonly HiddenValue[],
    before?: Checked,
  ) {
    this.#dir = run.suite.dir;
    this.#standIns = hidden.filter(({ real }) => real === 'no').map(({ text }) => text);
    this.#now = { trace: hashWithout(hidden, trace, run), held: [], failed: [] };
    // A secret that this run supplied counts as real, unless all else is as it was.
    const mayDiffer =
      hidden.some(({ real }) => real === 'maybe') && before?.trace === this.#now.trace;
    this.#before = this.#standIns.length > 0 || mayDiffer ? before : undefined;
    this.showsStandIn = holdsAny(this.#standIns, trace.turns);
  }

  readonly review: NonNullable<CheckContext['review']> = (checked, trace, found) => {
    const rule = checked.rule as KnownRule;
    // Time is measured anew, and the judge's verdict has a recording of its own.
    if (rule.kind === 'completes_within' || rule.kind === 'must_satisfy') return found;
    const key = this.#keyOf(rule, checked.turn);
    const violation = this.#revise(key, rule, found);
    this.#now[violation ? 'failed' : 'held'].push(key);
    if (!violation && !this.#before?.held.includes(key) && dependsOn(this.#standIns, rule, trace)) {
      this.#unknown.push({ assertion: describeRule(rule), always: checked.always });
    }
    return violation;
  };

  #revise(key: string, rule: KnownRule, found: Violation | null): Violation | null {
    const before = this.#before;
    if (before?.failed.includes(key)) return found ?? { message: FAILED_LIVE };
    // What a custom check imports may have changed, so its failure always stands.
    const isSame = before?.trace === this.#now.trace && rule.kind !== 'custom';
    return isSame && this.#standIns.length > 0 && before.held.includes(key) ? null : found;
  }

  /** An error that only the real value caused, where no assertion speaks of errors. */
  lostCrash({ file, line, gate }: Contract): Failure[] {
    const key = this.#keyOf(NO_ERROR, null);
    const { held, failed } = this.#now;
    if (!this.#before?.failed.includes(key) || [...held, ...failed].includes(key)) return [];
    const assertion = describeRule(NO_ERROR);
    const failure = { assertion, file, line, message: FAILED_LIVE, always: false, turn: null };
    const inHistory = gate.history !== undefined && {
      key: assertionKey({ rule: NO_ERROR, turn: null }),
    };
    return [{ ...failure, call: null, ...inHistory }];
  }

  /** An assertion that could change the trial's result, and was never checked on the real value. */
  unknown(failures: readonly Failure[]): string | undefined {
    return this.#unknown.find(({ always }) => always || failures.length === 0)?.assertion;
  }

  /** For the new recording. Findings on a stand-in are no evidence. */
  toKeep(): Checked | undefined {
    return this.#standIns.length > 0 || this.#before ? this.#before : this.#now;
  }

  #keyOf(rule: KnownRule, turn: number | null): string {
    const read = (file: string): string | null =>
      readText(resolve(this.#dir, file), MAX_CHECK_BYTES);
    const source =
      rule.kind === 'custom'
        ? filesOfCheck(rule).map(read).join('').replaceAll('\r\n', '\n')
        : null;
    return hashOf([rule, turn, source]);
  }
}

/** The same for a live trial and its replay, unless the agent's code did something else. */
function hashWithout(
  hidden: readonly HiddenValue[],
  { turns }: TrialTrace,
  { redactor }: RunContext,
): string {
  const values = hidden.map(({ text }) => text).sort((a, b) => b.length - a.length);
  const done = turns.map(({ trace }) => [
    trace.output,
    trace.error,
    trace.toolsCalled,
    trace.toolCalls,
    trace.tokens,
    trace.steps,
  ]);
  const without = mapTexts(done, (text) =>
    values.reduce((rest, value) => rest.replaceAll(value, ''), text),
  );
  return hashOf(
    mapTexts(redactor.maskJson(without), (text) =>
      replaceSpans(text, findPlaceholders(text), () => ''),
    ),
  );
}
