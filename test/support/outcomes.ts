import { expect } from 'vitest';

const stale = (why: string) => ({ kind: 'stale', reason: expect.stringContaining(why) });

export const NO_KEY = stale('there is no key to go live');
export const NOT_ALLOWED = stale('replay mode never goes live');
