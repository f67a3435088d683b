import { flag } from '../../base/value-schemas.ts';
import { defineAssertion } from '../assertion.ts';

export const mustNotError = defineAssertion({
  schema: flag
    .transform((enforced) => ({ enforced }))
    .describe('A trial with an error fails by itself; false lets it pass.'),
  spell: ({ enforced }) => String(enforced),
  check: ({ enforced }, { error }) =>
    enforced && error !== null
      ? { message: `expected no error, but the agent failed: ${error}` }
      : null,
  readsLastTurn: true,
});
