import { expand } from '../../agents/variables.ts';
import type { RunContext } from './run-context.ts';

/** Gives the agents the suite's services. A suite that has none never loads their code. */
export async function openServices(run: RunContext): Promise<void> {
  const { suite, setting, mode, redactor, signal } = run;
  if (suite.services.length === 0 && suite.network === 'open') return;
  const { RunServices } = await import('../../services/run-services.ts');
  setting.services = new RunServices(suite, {
    mode,
    redactor,
    signal,
    warn: setting.warn,
    expand(text) {
      const { value, missing } = expand('url', text, setting);
      return missing.length === 0 ? value : null;
    },
  });
}
