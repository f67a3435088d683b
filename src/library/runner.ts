import { createCassetteClient } from './create-client.ts';
import { createCassetteFetch } from './create-fetch.ts';
import { asMode } from './session/check-options.ts';
import { FileCassetteStore } from './store/file-store.ts';
import { runningTestFile, TestFileStore } from './store/test-file-store.ts';
import type {
  CassetteFetch,
  CassetteFetchOptions,
  CassetteOptions,
  ClientBoundary,
  RunnerOptions,
  TestCassetteOptions,
  WrappedClient,
} from './types.ts';
import { libraryPaths, logUsage } from './usage-log.ts';

export type WithCassette = <
  Request = unknown,
  Response = unknown,
  Client extends ClientBoundary<Request, Response> = ClientBoundary<Request, Response>,
>(
  options: TestCassetteOptions<Request, Response, Client>,
) => Promise<WrappedClient<Client>>;

export type WithFetch = (options: CassetteFetchOptions & RunnerOptions) => Promise<CassetteFetch>;

export function clientFor(runner: string): WithCassette {
  return (options) => openInRunner(runner, options, createCassetteClient);
}

export function fetchFor(runner: string): WithFetch {
  return (options) => openInRunner(runner, options, createCassetteFetch);
}

/** Adds the environment variables and the usage log. */
async function openInRunner<Options extends CassetteOptions & RunnerOptions, Opened>(
  runner: string,
  options: Options,
  open: (options: Options) => Promise<Opened>,
): Promise<Opened> {
  const { name, testFile } = options;
  const { directory, usageFile } = libraryPaths(options, process.env);
  const forced = process.env.AGENTCASSETTE_MODE;
  const recorder = runningTestFile() ?? testFile;
  const opened = await open({
    ...options,
    mode: forced ? asMode(forced, 'AGENTCASSETTE_MODE') : options.mode,
    store:
      options.store ??
      (recorder ? new TestFileStore(directory, recorder) : new FileCassetteStore(directory)),
    metadata: { ...options.metadata, ...(testFile !== undefined && { testFile }) },
    onReplay(context) {
      const costSavedUsd = context.response.usage?.costUsd;
      logUsage(usageFile, { type: 'replay', cassette: name, turn: context.turn, costSavedUsd });
      return options.onReplay?.(context);
    },
  } satisfies CassetteOptions);
  logUsage(usageFile, { type: 'use', cassette: name, runner, testFile });
  return opened;
}
