// How often `agentspec bisect` names the right edit. docs/bisect.md explains the method.
import { SCENARIOS, studyBisect } from './calibration/bisect.ts';
import { check, percent, printHeader, printRow, reportTargets } from './calibration/targets.ts';

const runs = process.argv.includes('--quick') ? 400 : 4000;

printHeader(`Bisect, ${runs} searches each`, [
  'What broke it',
  'Right',
  'Right in part',
  'Could not tell',
  'Wrong edit',
  'Wrongly "code or provider"',
  'Mean trials',
]);
for (const scenario of SCENARIOS) {
  const { right, part, unclear, wrong, misplaced, trials } = await studyBisect(scenario, runs);
  const shares = [right, part, unclear, wrong, misplaced].map((count) => percent(count / runs));
  printRow([scenario.name, ...shares, trials.toFixed(0)]);
  check(`${scenario.name}: a wrong edit at most 2%`, wrong <= 0.02 * runs);
  if (scenario !== SCENARIOS[0]) continue;
  check('the right edit at least 90%', right >= 0.9 * runs);
  check('at most 50 trials on average', trials <= 50);
}
reportTargets();
