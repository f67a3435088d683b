import { plainCopy } from '../base/json.ts';
import { translateCall, type TranslatedCall } from './adapters/translate-call.ts';
import { isStream, watchStream } from './adapters/watch-stream.ts';
import type { Replayed } from './session/player.ts';
import type { LiveAnswer } from './session/recorder.ts';
import { openSession } from './session/session.ts';
import { errorOf, outcomeOfError } from './session/thrown-errors.ts';
import type { CassetteClientOptions, ClientBoundary, WrappedClient } from './types.ts';

/** Wraps the one function that calls a model, so that its calls are recorded or replayed. */
export async function createCassetteClient<
  Request = unknown,
  Response = unknown,
  Client extends ClientBoundary<Request, Response> = ClientBoundary<Request, Response>,
>(options: CassetteClientOptions<Request, Response, Client>): Promise<WrappedClient<Client>> {
  const { name, adapter, client } = options;
  if (typeof adapter?.normalizeRequest !== 'function') {
    throw new Error('adapter must be an adapter, such as openAI(), with its parentheses.');
  }
  const session = await openSession(options);

  async function answer(request: Request, rest: unknown[]): Promise<unknown> {
    const translated = translateCall(adapter, request);
    const route = await session.route(translated.call, adapter.provider);
    if (route.kind === 'replayed') return replay(translated, route);
    if (!client) {
      throw new Error(
        `Cassette "${name}" needs a live call, and has no client. Pass one, or replay a cassette that exists.`,
      );
    }
    const send = async (): Promise<unknown> => client(request as never, ...(rest as never[]));
    return route.save ? record(translated, send, route.save) : send();
  }

  async function call(request: Request, ...rest: unknown[]): Promise<unknown> {
    const response = await answer(request, rest);
    session.countAnswer();
    return response;
  }

  return session.withControls(call) as WrappedClient<Client>;
}

function replay(translated: TranslatedCall, { answer, exchange }: Replayed): unknown {
  if (answer.kind === 'reply') return translated.writeResponse(answer.reply, exchange);
  if (answer.kind === 'http' && answer.status >= 400) throw errorOf(plainCopy(answer));
  if (answer.kind === 'http' && 'json' in answer.body) return plainCopy(answer.body.json);
  throw new Error('This turn holds no JSON answer, so only createCassetteFetch can replay it.');
}

async function record(
  { readResponse, readStream }: TranslatedCall,
  send: () => Promise<unknown>,
  save: (outcome: LiveAnswer) => Promise<void>,
): Promise<unknown> {
  const saveError = (error: unknown): Promise<void> => save(outcomeOfError(error));
  const response = await send().catch(async (error: unknown) => {
    await saveError(error);
    throw error;
  });
  if (!isStream(response)) {
    await save(readResponse(response));
    return response;
  }
  if (!readStream) {
    throw new Error(
      'The client gave a stream, which this adapter cannot record. Use openAI(), anthropic(), google() or createCassetteFetch.',
    );
  }
  return watchStream(
    response,
    async (events) => {
      const outcome = readStream(events);
      if (outcome) await save(outcome);
      else if (!response.controller?.signal.aborted) {
        throw new Error(
          'The stream ended before its answer did, so it was not recorded. Run again.',
        );
      }
    },
    saveError,
  );
}
