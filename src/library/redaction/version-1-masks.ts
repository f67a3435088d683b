import { SECRET_WORDS } from '../../base/secret-names.ts';
import { maskOf } from '../../redaction/placeholders.ts';
import type { JsonValue } from '../../types/json.ts';
import type { SemanticRequest } from '../semantic/types.ts';
import type { RedactionOptions } from '../types.ts';
import { replacementFor, rewrite } from './rules.ts';

const MASK = maskOf('secret');
const BEARER = /\bbearer\s+[\w.~+/=-]+/gi;
const EMAIL = /(?<![\w.%+-])[\w.%+-]+@[a-z\d.-]+\.[a-z]{2,}/gi;
const DIGIT_RUN = /\+?\d[\d\s().-]*\d/g;
const PHONE_DIGITS = 10;

/**
 * A request as a version 1 file would hold it. Those files have masks where our redactor sees no
 * cause for one, as in dates and order numbers, so a request must be masked alike to match.
 */
export function maskAsVersion1(
  request: SemanticRequest,
  { includeDefaults = true, rules = [] }: RedactionOptions,
): SemanticRequest {
  const masked = rewrite(request as unknown as JsonValue, (context) => {
    const { key, value } = context;
    if (includeDefaults && key !== undefined && SECRET_WORDS.test(key)) return MASK;
    const replacement = replacementFor(rules, context);
    if (replacement !== undefined) return replacement;
    return includeDefaults && typeof value === 'string' ? maskText(value) : undefined;
  });
  return masked as unknown as SemanticRequest;
}

function maskText(text: string): string {
  return text
    .replace(BEARER, `Bearer ${MASK}`)
    .replace(EMAIL, maskOf('email'))
    .replace(DIGIT_RUN, (run) =>
      run.replace(/\D/g, '').length >= PHONE_DIGITS ? maskOf('phone') : run,
    );
}
