import { messageOf } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { hashOf } from '../../base/json.ts';
import { START_UP } from '../../recording/store/recording-store.ts';
import type { Report } from '../../types/report.ts';
import { saveArchive } from '../github/cache.ts';
import { withGitHub } from '../github/github-api.ts';
import { type Job, ownBranch } from '../job.ts';
import { acceptedPrefix } from './cached-state.ts';
import { pushState } from './commit-state.ts';
import type { State } from './gather-state.ts';
import type { SpecJob } from './spec-paths.ts';
import { isEmpty, type Layer, layerBetween, pickFiles, type StateFiles } from './state-files.ts';

/** Each comes with a note. `failed` fails the step, as a refused push will not mend itself. */
type Saved = 'saved' | 'skipped' | 'failed';

const NOT_SAVED = 'The baseline was not saved';

/** The branch whose baseline this run is to update. Notes why, if update-baseline has no effect here. */
export function branchToUpdate(job: Job): string | null {
  if (!job.inputs.updateBaseline) return null;
  const branch = job.inputs.shard ? null : ownBranch(job);
  if (branch === null) job.notes.say(`update-baseline does nothing ${whereItIsIdle(job)}`);
  return branch;
}

function whereItIsIdle({ inputs, run: { trigger } }: Job): string {
  if (inputs.shard) return 'in a shard. Set it on the merge step.';
  if ('baseSha' in trigger) return 'on a pull request. The baseline is updated after the merge.';
  return 'here: what is checked out is not the commit of a branch that started this run.';
}

export async function saveBaseline(
  job: SpecJob,
  run: { state: State; report: Report; final: StateFiles; branch: string },
): Promise<Saved> {
  const { state, report, final, branch } = run;
  // A re-recording that an outage cut short must not replace a whole cassette.
  const done = report.contracts.filter(({ verdict }) => verdict !== 'error' && verdict !== 'stale');
  const checked = new Set([...done, START_UP].map(job.paths.cassetteOf));
  // An update takes a renamed contract's old cassette away.
  const stays = (name: string): boolean => job.paths.uses(name) || final.has(name);
  const next = new Map([
    ...pickFiles(state.accepted, (name) => !job.paths.inBaseline(name) && stays(name)),
    ...pickFiles(final, (name) => job.paths.inBaseline(name) || checked.has(name)),
  ]);
  if (isEmpty(layerBetween(state.accepted, next))) {
    job.notes.say('The baseline and cassettes are up to date.');
    return 'saved';
  }

  const layer = layerBetween(state.checkout, next);
  if (job.inputs.storage === 'cache') return saveToCache(job, state, branch, layer);
  const saved = await job.notes.survive(NOT_SAVED, () => saveToGit(job, branch, layer));
  return saved ?? 'failed';
}

async function saveToCache(
  job: SpecJob,
  { cachedAccepted: cached }: State,
  branch: string,
  layer: Layer,
): Promise<Saved> {
  if (cached && cached.runId > job.run.id && cached.commit !== job.run.commit) {
    job.notes.say(`${NOT_SAVED}: a later commit's is in the cache.`);
    return 'skipped';
  }
  const saved = await job.notes.survive(NOT_SAVED, async () => {
    await saveArchive(job, acceptedPrefix(job, branch), layer);
    job.notes.say(`Saved the baseline and cassettes of ${branch} in the Actions cache.`);
    return 'saved' as const;
  });
  return saved ?? 'skipped';
}

async function saveToGit(job: SpecJob, branch: string, layer: Layer): Promise<Saved> {
  const { git, run, spec, notes } = job;
  if (!git)
    throw new Error(`${job.gitProblem}. Install git before the checkout, or use storage: cache.`);
  const proposes = job.inputs.commitMode === 'pull-request';
  const mark = hashOf([spec, job.paths.overrides.agent]).slice(0, 8);
  const destination = proposes ? `agent-spec/${branch}-${mark}` : branch;
  const title = `Update the baseline of ${spec}`;
  const body = `Accepts the behaviour of ${git.head}, as tested in ${run.url}.`;
  const message = `${title}\n\n${body}\n`;

  const { commit, outdated } = pushState(job, git, { layer, message, branch, destination });
  if (outdated.length > 0) {
    notes.say(`Not saved: ${plural(outdated.length, 'file')} that a later commit has changed.`);
  }
  if (commit === null) {
    if (outdated.length === 0) notes.say(`${branch} already has this baseline.`);
  } else if (proposes) {
    await propose(job, { head: destination, base: branch, title, body });
  } else {
    notes.say(`Saved the baseline and cassettes to ${branch} as commit ${commit.slice(0, 7)}.`);
  }
  return proposes || outdated.length > 0 ? 'skipped' : 'saved';
}

async function propose(
  job: SpecJob,
  pull: { head: string; base: string; title: string; body: string },
): Promise<void> {
  const { repo, serverUrl, repository } = job.run;
  try {
    const { data } = await withGitHub(job, 'pull-requests: write', async ({ rest: { pulls } }) => {
      const head = `${repo.owner}:${pull.head}`;
      const [open] = (await pulls.list({ ...repo, head, base: pull.base, state: 'open' })).data;
      return open
        ? pulls.update({ ...repo, pull_number: open.number, body: pull.body })
        : pulls.create({ ...repo, ...pull });
    });
    job.notes.say(
      `Proposed the baseline in pull request ${data.number}. It counts once that is merged. If its checks wait, select "Approve workflows to run" there.`,
    );
  } catch (thrown) {
    // A new repository has this setting off, and an organisation may keep it so.
    if (!messageOf(thrown).includes('not permitted to create')) throw thrown;
    job.notes.warn(
      `The baseline is on the branch ${pull.head}, and counts once that is merged. Open its pull request at ${serverUrl}/${repository}/compare/${pull.base}...${pull.head}, or turn on "Allow GitHub Actions to create and approve pull requests" in the repository's settings.`,
    );
  }
}
