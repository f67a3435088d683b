// How often the baseline gate is wrong. docs/calibration.md explains the method.
import {
  studyRealSuites,
  studySizes,
  studyStarterWorkflow,
  subjectsOf,
} from './calibration/baseline-gate.ts';
import { readArguments } from './calibration/datasets.ts';
import { reportTargets } from './calibration/targets.ts';

const { datasets, quick } = readArguments('bench/gate-calibration.ts');
const subjects = subjectsOf(datasets);
const share = quick ? 0.1 : 1;

await studyRealSuites(subjects, 17_500 * share);
await studySizes(subjects, 200 * share);
await studyStarterWorkflow(subjects, 500 * share);
reportTargets();
