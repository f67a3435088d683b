import { hashOf } from '../../base/json.ts';
import { findEmails, findPhones } from '../../redaction/detect/find-personal-data.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Call } from '../../types/exchange.ts';
import { textOfPart } from '../semantic/fingerprint.ts';
import { toSemanticRequest } from '../semantic/to-semantic.ts';
import type { SemanticRequest } from '../semantic/types.ts';

/** Enough to notice a change, and too few to work a value out from. */
const HASH_DIGITS = 4;

/** The request that users' functions and errors are given. `call` has had the rules applied. */
export function maskedRequest(call: Call, redactor: Redactor): SemanticRequest {
  return redactor.maskJson(toSemanticRequest(call));
}

/**
 * Lets `strict` see a changed email or phone number, though neither is stored. What the model and
 * tools said is left out, since on replay it may hold a placeholder in place of the value.
 */
export function hashPersonalData(call: Call): string {
  const values = toSemanticRequest(call)
    .messages.filter(({ role }) => role === 'user' || role === 'system')
    .flatMap(({ content }) => content.map(textOfPart))
    .flatMap((text) =>
      [...findEmails(text), ...findPhones(text)].map(({ start, end }) => text.slice(start, end)),
    );
  return hashOf(values).slice(0, HASH_DIGITS);
}
