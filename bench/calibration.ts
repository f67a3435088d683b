// How often the gates and the drift test are wrong. docs/calibration.md explains the method.
import { studyCost } from './calibration/cost.ts';
import { readArguments } from './calibration/datasets.ts';
import {
  studyCoinFlips,
  studyFalseAlarms,
  studyLuckyBaseline,
} from './calibration/false-alarms.ts';
import { studyGates } from './calibration/gates.ts';
import { studyPower } from './calibration/power.ts';
import { studySteadySuite } from './calibration/steady-suite.ts';
import { reportTargets } from './calibration/targets.ts';

const { datasets, quick } = readArguments('bench/calibration.ts');
const suites = quick ? 80 : 1000;
const dataset = (wanted: string) => datasets.find(({ name }) => name === wanted)!;

// First, while the code is as cold as in a real run.
studyCost(datasets);
studyGates();
await studyFalseAlarms(datasets, suites);
await studyCoinFlips(suites);
await studyPower(dataset('axi-github'), suites);
await studySteadySuite(suites);
if (!quick) await studyLuckyBaseline(dataset('tau-airline'), 200);

reportTargets();
