import * as z from 'zod';
import { plural } from '../../base/format.ts';
import { isObject } from '../../base/json.ts';
import { checkConditions, misspeltOperator } from '../../base/operators.ts';
import { type Mismatch, subsetMismatches } from '../../base/subset.ts';
import { hints, onFirstUse, words } from '../../base/value-schemas.ts';
import type { JsonValue } from '../../types/json.ts';
import type { ServiceRequest, When } from '../../types/service.ts';
import type { Trace } from '../../types/trace.ts';
import { isMcpCall, TOOL_CALL } from '../../wire/service/mcp.ts';
import { fitsWhen, spellWhen, whenSchema } from '../../wire/service/when.ts';
import { defineAssertion, type Violation } from '../assertion.ts';
import { matchesCell, spelledValue } from '../match-args.ts';
import { quote } from '../quote.ts';
import {
  describeCount,
  describeMismatches,
  lintRange,
  type Range,
  rangeOf,
  spellTimes,
  times,
} from './call-counts.ts';

type RequestRule = Range & {
  service: string;
  when?: When;
  body?: JsonValue;
  /** The texts in `body` that came from CSV cells, which have no type. */
  cells?: string[];
};

const REQUESTS_SHOWN = 5;

function requestSchema() {
  return z.strictObject({
    service: words("a service's name").describe('Its name under `services`.'),
    when: whenSchema()
      .optional()
      .describe("A method and a path with *, or an MCP tool's name; any, if left out."),
    body: z.unknown().superRefine(checkConditions).optional().describe('A subset of its body.'),
  });
}

const traits = {
  check: checkRequests,
  service: ({ service, when }: RequestRule) => ({ service, when }),
  lint: (rule: RequestRule) => lintRange(rule) || misspeltOperator(rule.body),
};

export const mustRequest = defineAssertion<RequestRule>({
  ...traits,
  schema: onFirstUse(() =>
    requestSchema()
      .extend({ times: times.optional().describe('How many must match: a number, or {min, max}.') })
      .register(hints, { expected: '{service, when, body, times}' })
      .transform(
        ({ times, ...rest }, context) => ({ ...rest, ...rangeOf(times, context) }) as RequestRule,
      ),
  ).describe('The agent sent this to a service: {service, when, body, times}.'),
  spell: (rule) => spellRequest(rule, spellTimes(rule)),
});

export const mustNotRequest = defineAssertion<RequestRule>({
  ...traits,
  schema: onFirstUse(() =>
    requestSchema()
      .extend({ times: z.int().min(1).optional().describe('Fewer than this many are allowed; 1.') })
      .register(hints, { expected: '{service, when, body, times}' })
      .transform(({ times = 1, ...rest }) => ({ ...rest, min: 0, max: times - 1 }) as RequestRule),
  ).describe('The agent did not send this to a service: {service, when, body, times}.'),
  spell: (rule) => spellRequest(rule, rule.max ? `, times: ${rule.max + 1}` : ''),
});

function spellRequest({ service, when, body }: RequestRule, count: string): string {
  const where = when ? `, when: ${spellWhen(when)}` : '';
  return `{service: ${service}${where}${body === undefined ? '' : `, body: ${quote(body)}`}${count}}`;
}

function checkRequests(rule: RequestRule, { requests }: Trace): Violation | null {
  const { service, when, body, min, max } = rule;
  const found = (what: string): Violation => ({
    message: `expected ${describeCount(min, max)} to the service ${service}${when ? ` like ${spellWhen(when)}` : ''}${body === undefined ? '' : ` with ${quote(body)}`}, but ${what}`,
  });
  if (!requests) {
    return found(
      "the agent's requests could not be seen. They are, for an agent that a suite runs or starts",
    );
  }

  // Of what an MCP server is sent, only calls to its tools count.
  const sent = requests.filter(
    (each) => each.service === service && (!isMcpCall(each) || each.method === TOOL_CALL),
  );
  const candidates = sent
    .filter((request) => !when || fitsWhen(when, request))
    .map((request) => ({ request, mismatches: bodyMismatches(rule, request) }));
  const matches = candidates.filter(({ mismatches }) => mismatches?.length === 0);
  const unread = candidates.filter(({ mismatches }) => mismatches === null).length;
  const surplus = max === null ? undefined : matches[max]?.request;
  if (surplus) {
    const content = (surplus.body ?? null) === null ? '' : ` with ${quote(surplus.body)}`;
    return found(
      `the agent made ${plural(matches.length, 'such call')}: ${lineOf(surplus)}${content}`,
    );
  }
  // A body that cannot be read may be the one too many.
  if (matches.length >= min && matches.length + unread <= (max ?? Infinity)) return null;
  if (unread > 0) return found("a call's body could not be read as JSON or a form");

  const made = matches.length === 0 ? 'none matched' : `the agent made only ${matches.length}`;
  const [nearest] = candidates
    .filter((candidate) => !matches.includes(candidate))
    .sort((a, b) => Number(a.mismatches?.length) - Number(b.mismatches?.length));
  if (nearest) return found(`${made}. In the nearest call, ${describeMismatches(nearest)}`);
  if (matches.length > 0) return found(made);
  const lines = sent.slice(0, REQUESTS_SHOWN).map(lineOf).join(', ');
  return found(
    `the agent sent it ${lines || 'nothing'}${sent.length > REQUESTS_SHOWN ? ' and more' : ''}`,
  );
}

/** Null when the body cannot be read in the way that the rule needs. */
function bodyMismatches(rule: RequestRule, { body, form }: ServiceRequest): Mismatch[] | null {
  if (rule.body === undefined) return [];
  const wantsFields = isObject(rule.body) && Object.keys(rule.body).some((key) => key[0] !== '$');
  if (body === undefined || (wantsFields && typeof body === 'string')) return null;
  const alsoMatches = (wanted: JsonValue, actual: unknown): boolean => {
    // A form's fields are all text, so "50" has to count as 50.
    const spelled = form && typeof actual === 'string' ? spelledValue(actual) : undefined;
    if (spelled !== undefined && subsetMismatches(wanted, spelled).length === 0) return true;
    return matchesCell(wanted, actual, rule.cells);
  };
  return subsetMismatches(rule.body, body, alsoMatches).map((mismatch) => ({
    ...mismatch,
    path: mismatch.path || 'the body',
  }));
}

function lineOf({ method, path }: ServiceRequest): string {
  return quote(`${method} ${path}`);
}
