/** What an error's body says, wherever in it the provider put that. */
export interface ProviderError {
  message: string;
  /** Every code, type and reason in the error, joined by spaces. */
  codes: string;
  /** The fields of the request that it blames. */
  fields: string[];
}

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** These leave no doubt, whatever the message quotes. */
const SURE_CODES = anyOf(
  /context_(length|window)|too_(large|long)|above_max|max_tokens|request_(body|json)_/,
  /content_(filter|policy)|ResponsibleAIPolicy|invalid_prompt|moderation|data_?inspection/,
  /tool_use_failed|output_parse_failed|json_validate_failed/,
);

/** Worded as the request's fault, though the same request may work for another account or run. */
const DOUBTS = anyOf(
  /\b(your|this) (organi[sz]ation|account|plan|subscription|workspace|project|team|tier|key)\b/,
  /\b(region|country|countries|billing|not enabled|allow-?list(ed)?)\b/,
  /(timeout|timed out|error) while downloading|try again later/,
  // What the provider says of a replayed start that it will not continue.
  /invalid_encrypted_content|(invalid|corrupted)\W+(thought\W)?signature|property 'refusal'/,
);

const REQUEST_CODES = anyOf(
  /(unsupported|unknown|invalid|missing_required)_(param|value|type|file|image|charset|schema)/,
  /invalid_(json|function|tool|base64|request_message)|(below|above)_(min|max)|empty_array/,
);

const REQUEST_MESSAGES = anyOf(
  // Its size.
  /context (length|window|size)|too (long|large|many (tokens|images|tools|messages))/,
  /(token count|input length|prompt).{0,40}exceed|exceeds? .{0,20}token limit|range of input/,
  // Its content.
  /content (filter|management|policy|exists risk)|\bflagged\b|inappropriate content|敏感/,
  /(process|decode|fetch|download) .{0,20}(image|file|content)|invalid (image|base64|json|schema)/,
  // A field, by a name that prose does not have, or by its place.
  /\b(messages|contents|input|tools|system)(\.\d|\[\d)|\b(tool|function)[_ ](call|use|result|choice|response|declaration)/,
  /\b(max_\w*tokens|budget_tokens|temperature|top_[pk]|response_(format|schema)|reasoning_(effort|content)|thought_signature)\b/,
  /(unknown|unsupported|unrecognized|unexpected|missing|invalid) (required |request )?(param|field|propert|argument supplied|role)/,
  /(param\w*|field|property) \S+ is (unsupported|not supported|required|missing)/,
  /field required|extra inputs|must (not be|be non-)\W?empty|at least one message|roles must alternate/,
  // Bedrock's.
  /malformed input request|maximum tokens you requested|conversation must (start|alternate)/,
  /\b(tool(Config|Result|Use)|inferenceConfig|ContentBlock)\b/,
  /(model( '\S+')?|\S+:\S+) does not support|not supported (with|by|for) this model|failed to (parse|deserialize)/,
);

/**
 * Whether a refusal is known to follow from the request alone, so that it would come again and may
 * be recorded. Providers and proxies also answer 400 for a spent budget or an account on hold, under
 * the same general types (`invalid_request_error`, `INVALID_ARGUMENT`), so those prove nothing.
 */
export function isAgentsError(status: number, { message, codes, fields }: ProviderError): boolean {
  if (status === 413 || status === 415 || SURE_CODES.test(codes)) return true;
  if (DOUBTS.test(`${codes} ${message}`)) return false;
  // LiteLLM writes an absent field as `None`.
  const blamesField = fields.some((field) => !/^(|none|null|model|.*key)$/i.test(field));
  return blamesField || REQUEST_CODES.test(codes) || REQUEST_MESSAGES.test(message);
}
