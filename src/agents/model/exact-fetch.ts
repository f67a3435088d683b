import type { Fetch } from '../../types/environment.ts';
import { markLongNumbers, unmarkNumbers } from '../../wire/exact-numbers.ts';

/** For an SDK that parses a tool's arguments itself: a long id in them passes through it as marked text. */
export function exactFetch(fetch: Fetch): Fetch {
  return async (url, init) => {
    const body = typeof init?.body === 'string' ? unmarkNumbers(init.body) : init?.body;
    const response = await fetch(url, { ...init, body });
    return response.ok ? new Response(markLongNumbers(await response.text()), response) : response;
  };
}
