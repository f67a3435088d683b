import { expand } from '../../agents/variables.ts';
import type { RunContext } from './run-context.ts';

/** Gives the agents the suite's services. A suite that has none never loads their code. */
export async function openServices(run: RunContext, undo: (() => unknown)[]): Promise<void> {
  const { suite, setting, mode, redactor, signal } = run;
  if (suite.services.length === 0 && suite.network === 'open') return;
  const { startServer } = await import('../../agents/process/start-server.ts');
  const { RunServices } = await import('../../services/run-services.ts');
  const services = new RunServices(suite, {
    mode,
    redactor,
    signal,
    warn: setting.warn,
    startServer: (command, onOutput) => startServer(command, onOutput, setting),
    readRecordings: () =>
      suite.contracts.flatMap(({ id }) => [...run.store.read(id), ...run.store.others(id)]),
    expand(text) {
      const { value, missing } = expand('url', text, setting);
      return missing.length === 0 ? value : null;
    },
  });
  setting.services = services;
  undo.push(() => services.mcp.close());
  await services.mcp.open(services.outsideTrials);
}
