import { setSecret } from '@actions/core';
import { withCauses } from './bisect.ts';
import { checkSuite } from './check-suite.ts';
import { packArtifact, uploadArtifact } from './github/artifact.ts';
import { readWorkflowRun } from './github/workflow-run.ts';
import { readInputs } from './inputs.ts';
import { guardExit } from './isolate.ts';
import { type Job, openJob } from './job.ts';
import { reasonToFail } from './publish/outcome.ts';
import { publishRefusal, publishReport } from './publish/publish.ts';
import { gatherState } from './state/gather-state.ts';
import { keepRecordings, keepResults } from './state/keep-results.ts';
import { branchToUpdate } from './state/save-baseline.ts';
import { collectShards } from './state/shards.ts';
import { withSpec } from './state/spec-paths.ts';

/** Ends the process itself, since a user's module may have left a timer or a socket open. */
export async function runAction(): Promise<void> {
  const exit = guardExit();
  let job: Job | null = null;
  let succeeded = false;
  try {
    const inputs = readInputs();
    if (inputs.token) setSecret(inputs.token);
    job = openJob(inputs, readWorkflowRun(process.env));
    succeeded = await runJob(job);
  } catch (thrown) {
    await publishRefusal(job, thrown);
  }
  await exit(succeeded ? 0 : 1);
}

/** Whether the step succeeds. */
export async function runJob(opened: Job): Promise<boolean> {
  const shards = opened.inputs.merge ? await collectShards(opened) : null;
  const job = await withSpec(opened, shards?.[0].report.run.overrides ?? opened.inputs);
  const state = await gatherState(job, shards);
  const branch = state.unread.length > 0 ? null : branchToUpdate(job);

  const checking = checkSuite(job, { state, shards, update: branch !== null });
  const checked = await checking.finally(() => keepRecordings(job, state));
  const kept = await keepResults(job, { state, branch, ...checked });
  // Last, so that a job that is killed meanwhile has lost nothing of its verdict's trials.
  const { report, cancelled } = await withCauses(job, state, { ...checked, ...kept });

  const packed = await packArtifact(job, report, { ...kept.replayable, drops: checked.drops });
  const artifact = await job.notes.survive('The artifact was not uploaded', () =>
    uploadArtifact(job, packed),
  );
  const failure = reasonToFail(job, report) ?? kept.unsaved;
  await publishReport(job, report, { dir: packed.dir, artifact, failure, cancelled });
  return failure === null;
}
