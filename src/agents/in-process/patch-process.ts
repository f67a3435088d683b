import { divertWrites } from '../../base/divert-writes.ts';
import { messageOf } from '../../base/errors.ts';
import { scopedFetch } from './route-fetch.ts';
import { scopes } from './scope.ts';

type Warn = (message: string) => void;

export interface Patch {
  setVariables(values: Record<string, string>): void;
  /** The process is as it was once every holder has released it. */
  release(): void;
}

const holders = new Set<{ warn: Warn }>();
const originalVariables = new Map<string, string | undefined>();
let restoreGlobals: (() => void) | undefined;

/** Readies this process for users' code, whose errors must not end the run. */
export function patchProcess(warn: Warn): Patch {
  const holder = { warn };
  holders.add(holder);
  restoreGlobals ??= patchGlobals();
  return {
    setVariables(values) {
      for (const [name, value] of Object.entries(values)) {
        if (!originalVariables.has(name)) originalVariables.set(name, process.env[name]);
        process.env[name] = value;
      }
    },
    release() {
      if (!holders.delete(holder) || holders.size > 0) return;
      restoreGlobals?.();
      restoreGlobals = undefined;
      for (const [name, value] of originalVariables) {
        if (value === undefined) delete process.env[name];
        else process.env[name] = value;
      }
      originalVariables.clear();
    },
  };
}

export function describeStrayError(thrown: unknown): string {
  return `Nothing caught this error, which came outside any running trial: ${messageOf(thrown)}`;
}

function onUncaught(thrown: unknown): void {
  const scope = scopes.getStore();
  if (scope) scope.crash(thrown);
  else for (const { warn } of holders) warn(describeStrayError(thrown));
}

/* oxlint-disable no-restricted-properties, typescript/unbound-method -- exit and output are guarded here, and put back as they were */
function patchGlobals(): () => void {
  const { fetch } = globalThis;
  const { exit } = process;
  const restoreStreams = [process.stdout, process.stderr].map((stream) =>
    divertWrites(stream, () => scopes.getStore()?.output.print),
  );
  globalThis.fetch = scopedFetch(fetch);
  // An agent that exits with 0 would otherwise end the run green.
  process.exit = (code) => {
    const scope = scopes.getStore();
    if (!scope) return exit.call(process, code);
    const error = new Error(`the agent called process.exit(${code ?? ''})`);
    scope.crash(error);
    throw error;
  };
  process.on('unhandledRejection', onUncaught).on('uncaughtException', onUncaught);
  return () => {
    globalThis.fetch = fetch;
    process.exit = exit;
    for (const restore of restoreStreams) restore();
    process.off('unhandledRejection', onUncaught).off('uncaughtException', onUncaught);
  };
}
