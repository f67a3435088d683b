import { lookUp } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import type { ModelComparison } from '../../types/model-comparison.ts';
import type { EngineOptions } from '../options.ts';
import { runEngine } from '../run-suite.ts';
import { type ModelRun, weighModels } from './weigh-models.ts';

export interface CompareOptions extends Omit<EngineOptions, 'model'> {
  models: readonly string[];
  onModel?: (model: string) => void;
}

/** Runs the suite on each model in turn, so that each has its own budget, throttle and clock. */
export async function compareModels(options: CompareOptions): Promise<ModelComparison> {
  const models = [...new Set(options.models)];
  if (models.length < 2 || models.some((model) => model.trim() === '')) {
    throw new InputError('compare needs two different models, as in --model A --model B.');
  }
  if (options.mode === 'record') {
    throw new InputError('compare replaces no recording. For new answers, use --mode live.');
  }
  const runs: ModelRun[] = [];
  for (const model of models) {
    options.onModel?.(model);
    const asked = new Map<string, Set<string>>();
    const onModelCall = (id: string, name: string): void =>
      void lookUp(asked, id, () => new Set<string>()).add(name);
    // Stopping at a streak or rechecking a failure would let the outcomes choose the trials.
    const report = await runEngine({
      ...options,
      model,
      onModelCall,
      wholeSample: true,
      noRegression: true,
    });
    runs.push({ model, report, asked });
  }
  return weighModels(runs);
}
