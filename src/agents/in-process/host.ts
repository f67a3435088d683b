import { addAbortListener } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { displayPath } from '../../base/files.ts';
import { loadModule } from '../../base/load-module.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { secretsInVariables } from '../../redaction/variable-secrets.ts';
import type { ServiceDesk } from '../../services/trial-services.ts';
import type { Fetch } from '../../types/environment.ts';
import type { JsonObject } from '../../types/json.ts';
import type { HistoryMessage, TrialContext } from '../../types/trace.ts';
import type { AgentSetting, Trial } from '../agent.ts';
import { planKeys } from '../provider-keys.ts';
import { noteModelCalls } from '../trace/unread-calls.ts';
import { type MaskedOutput, maskOutput } from './masked-output.ts';
import { describeStrayError, type Patch, patchProcess } from './patch-process.ts';
import { outsideTrials, routeModelCalls } from './route-fetch.ts';
import { scopes } from './scope.ts';

/** Runs users' code in this process. The process is left alone until some is loaded. */
export interface Host {
  /** Puts dummy keys in `process.env`, and gives the keys that are missing. Only an agent has `ownKeys`. */
  provideKeys(ownKeys?: string[]): string[];
  /** Runs start-up code, such as a module's top level, and records its model calls. */
  start<T>(identity: unknown, work: () => T | Promise<T>): Promise<T>;
  load(path: string): Promise<Record<string, unknown>>;
  /** Rejects too with an error that `work` leaves uncaught, which would crash it on its own. */
  run<T>(
    trial: Trial,
    config: JsonObject,
    history: HistoryMessage[],
    work: (context: TrialContext) => Promise<T>,
  ): Promise<T>;
  close(): void;
}

export function createHost(setting: AgentSetting): Host {
  const { services } = setting;
  let patch: Patch | undefined;
  let missingKeys: string[] = [];
  let stopCatching: (() => void) | undefined;
  let stopCatchingModels: (() => void) | undefined;
  /** After the services' catcher, so that it sees each request first. */
  async function catchModels(): Promise<void> {
    const { catchModelClients } = await import('./catch-clients.ts');
    if (patch) stopCatchingModels ??= catchModelClients();
  }
  const otherCalls = (desk: ServiceDesk | undefined): Fetch =>
    desk && services ? services.http.fetchFor(desk, globalThis.fetch) : globalThis.fetch;
  const warnOfStray = (thrown: unknown): void => setting.warn(describeStrayError(thrown));
  // No request has shown a key yet, so the environment holds all that are known.
  const startRedactor = createRedactor({ redact: [] }, setting.env);
  const knownNames = new Set(Object.keys(setting.env));
  /** Users' code sets variables of its own, from a `.env` file or a vault. */
  function learnNewVariables(): void {
    for (const name of Object.keys(process.env)) {
      if (knownNames.has(name)) continue;
      knownNames.add(name);
      for (const secret of secretsInVariables({ [name]: process.env[name] })) {
        setting.addSecret(secret);
        startRedactor.addSecret(secret);
      }
    }
  }
  const outputMaskedBy = (masker: { mask(text: string): string }): MaskedOutput =>
    maskOutput((text) => {
      learnNewVariables();
      return masker.mask(text);
    });
  const startOutput = outputMaskedBy(startRedactor);

  const host: Host = {
    provideKeys(ownKeys) {
      const { changes, missing } = planKeys(
        { ...process.env },
        setting,
        ownKeys && { keys: ownKeys },
      );
      patch ??= patchProcess(setting.warn);
      patch.setVariables({
        ...changes,
        ...services?.http.addresses().env,
        ...services?.mcp.share()?.env,
      });
      stopCatching ??= services?.http.catchClients(scopes);
      return (missingKeys = missing);
    },
    start(identity, work) {
      // SDK clients take their key and their `fetch` as they are built.
      if (!patch) host.provideKeys();
      const desk = services?.outsideTrials;
      const other = otherCalls(desk);
      return setting.startUp({ identity, missingKeys }, async (recorded) => {
        await catchModels();
        const scope = {
          fetch: routeModelCalls(recorded, other),
          desk,
          output: startOutput,
          crash: warnOfStray,
        };
        try {
          return await scopes.run(scope, work);
        } finally {
          // For the timers that it has left running.
          scope.fetch = outsideTrials(globalThis.fetch, other, setting.keyless);
        }
      });
    },
    load: (path) =>
      host.start(displayPath(path, setting.dir), () => loadModule(path)).finally(learnNewVariables),
    async run({ index, seed, vars, gateway, services: desk }, config, history, work) {
      const context: TrialContext = {
        trial: index,
        seed: seed(),
        history,
        // Copies, so that one trial cannot change what the next is given.
        config: structuredClone(config),
        vars: structuredClone(vars),
        signal: gateway.signal,
        fetch: routeModelCalls(gateway.fetch, noteModelCalls(gateway, otherCalls(desk))),
        services: { ...services?.http.addresses().urls, ...services?.mcp.share()?.urls },
      };
      const output = outputMaskedBy(gateway);
      const scope = { fetch: context.fetch, desk, output, crash: warnOfStray };
      // Flushes the output of an agent that hangs, which never reaches the `finally` below.
      const listening = addAbortListener(gateway.signal, () => output.end());
      try {
        return await new Promise((resolve, reject) => {
          scope.crash = reject;
          scopes
            .run(scope, work, context)
            // Node reports a stray rejection only once the pending promises have run.
            .then((result) => setImmediate(result))
            .then(resolve, reject);
        });
      } finally {
        scope.crash = gateway.signal.aborted ? () => {} : warnOfStray;
        listening[Symbol.dispose]();
        learnNewVariables();
        output.end();
      }
    },
    close() {
      startOutput.end();
      stopCatchingModels?.();
      stopCatching?.();
      patch?.release();
    },
  };
  return host;
}
