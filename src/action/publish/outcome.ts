import { plural } from '../../base/format.ts';
import { isDrop } from '../../baseline/entry.ts';
import { headline } from '../../report/headline.ts';
import { failsOnDriftAlone } from '../../report/wording/drift.ts';
import { isSuiteWorse } from '../../report/wording/history.ts';
import type { Report } from '../../types/report.ts';
import { ACCEPT_LABEL } from '../github/acceptance.ts';
import type { Job } from '../job.ts';

/** Why the report fails the step; null when it does not. Notes what is let through, or the way out. */
export function reasonToFail({ inputs, run, notes }: Job, report: Report): string | null {
  if (report.verdict === 'pass') return null;
  const { stale, errors } = report.totals;
  const onlyStale = report.verdict === 'unchecked' && errors + report.unchecked.length === 0;
  const allowed =
    inputs.allowStale === 'always' || (inputs.allowStale === 'forks' && run.withoutSecrets);

  if (onlyStale && allowed) {
    notes.warn(
      `${plural(stale, 'stale contract was', 'stale contracts were')} not checked. The step passes only because of allow-stale: ${inputs.allowStale}.`,
    );
    return null;
  }
  if (stale > 0 && run.withoutSecrets) {
    notes.say(
      run.trigger.kind === 'pull-request' && run.trigger.fromFork
        ? "A fork's run has no keys. To check the stale contracts, record them locally and commit the cassettes, or have a maintainer push the branch to this repository."
        : "Dependabot's run gets only Dependabot secrets. To check the stale contracts, store the key as one, under the same name, or record them locally and commit the cassettes.",
    );
  }
  if (failsOnDriftAlone(report) && 'number' in run.trigger) {
    notes.say(`To accept this drift with no commit, add the label ${ACCEPT_LABEL}.`);
  }
  if (
    inputs.updateBaseline &&
    run.trigger.kind === 'branch' &&
    (isSuiteWorse(report) || report.contracts.some(isDrop))
  ) {
    notes.say(
      'An update takes in no drop that nobody accepted. To accept it, run the workflow by hand with accept-drop.',
    );
  }
  return headline(report);
}
