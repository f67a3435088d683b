import { readArguments } from '../../baseline/arguments/read-arguments.ts';
import { callsOf } from '../../baseline/digests.ts';
import { STRICT } from '../../matching/policy.ts';
import { createTextRules } from '../../matching/text-rules.ts';
import { mapExchange } from '../../redaction/exchange-texts.ts';
import { maskValues } from '../../redaction/hide-values.ts';
import { mapTexts } from '../../redaction/map-texts.ts';
import type { TrialReport } from '../../types/report.ts';
import type { TrialTrace } from '../../types/trace.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { Tracks } from './tracks.ts';

/** Adds to a masked trial what the baseline keeps of its tools' arguments. */
export function withArguments(
  trial: TrialReport,
  { toolSchemas }: TrialTrace,
  { played }: Tracks,
  { suite, redactor }: RunContext,
): TrialReport {
  const made = callsOf(trial).map(({ name, args }) => ({ name, args }));
  if (made.length === 0) return trial;
  const scanner = redactor.createScanner();
  // As in a cassette, a value is hidden if the prompt gives it away. A plain replay holds none such.
  const exchanges = [...played.values()].flatMap((track) =>
    trial.source === 'replayed' && track.hiddenValues.length === 0 ? [] : track.exchanges,
  );
  const calls =
    exchanges.length === 0
      ? made
      : maskValues((map) => {
          for (const exchange of exchanges) mapExchange(exchange, map);
          return made.map(({ name, args }) => ({ name, args: mapTexts(args, map) }));
        }, scanner);

  const { ignore } = suite.cassettes;
  const rules = createTextRules({ ...STRICT, ignore }, scanner, new Map());
  const found = readArguments(calls, {
    schemas: toolSchemas,
    isIgnored: (text) =>
      ignore.length > 0 && rules.findValues(text, { role: 'plain', zone: 'other' }).length > 0,
  });
  return found ? { ...trial, arguments: found } : trial;
}
