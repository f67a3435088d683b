// Every name that marks a secret: of a field, a variable, a header or a query parameter.

const ALWAYS_SECRET =
  /(?:pass(?:word|wd|phrase)|secret|(?:api|secret|access|private|signing|encryption|subscription)[_-]?key|(?:access|refresh|auth|api|session|bearer)[_-]?token)$/i;
/** These also name things that are no secret: `token: "ETH"`, `authorization: "denied"`. */
const SOMETIMES_SECRET = /(?:authorization|cookie|token)$/i;
/** Cursors, limits and prices. */
const NO_CREDENTIAL =
  /(?:page|next|continuation|pagination|sync|(?<![a-z])(?:max|per))[_-]?token$/i;
/** Flags and help topics: `requires_password`, `forgotPassword`. */
const ABOUT_PASSWORDS =
  /(?:^|[^a-z])(?:has|needs?|requires?|forgot(?:ten)?|reset|change)[_-]?password$/i;

/** The library hides a field with one of these anywhere in its name, as agentcassette does. */
export const SECRET_WORDS =
  /authorization|passw(?:or)?d|secret|cookie|api[-_]?key|(?:access|refresh)[-_]?token/i;
const CARRIES_KEY =
  /^key$|(?:^|[-_])(?:authorization|auth|api[-_]?key|subscription-key|token|secret)$/i;
/** Query parameters that a stored `path` leaves out. Recordings depend on this list as it is. */
export const NOT_IN_PATH =
  /^(?:(?:.*[-_])?(?:api)?key|access_token|token|sig|code|api-version|beta)$/i;

/** Most variables have none of these in their name, and need no closer look. */
const SECRET_HINT =
  /pass|pw|secret|key|token|pat|cred|conn|hook|dsn|auth|cookie|salt|pepper|bearer|jwt/i;
/** `OPENAI_API_KEY_2`, `API_KEYS` */
const NUMBER_OR_PLURAL = /(?:(?<!S)S)?(?:_?V?\d+)?$/i;
/** `PWD` alone is the working directory. */
const SECRET_VARIABLE =
  /(?:_(?:PWD?|PASS)|^(?:PG|DB)?PASS|PASSCODE|CRED(?:ENTIAL)?|CONN(?:ECTION)?_?STR(?:ING)?|(?:WEB|_)HOOK(?:_UR[LI])?|(?:^|_)DSN)$/i;
/** Elsewhere in a name, such a word marks only a generated value: `SECRET_KEY_BASE`, `TOKEN_EU`. */
const SECRET_WORD =
  /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASS(?:WORD|WD)?|PWD|PAT|CREDENTIAL|AUTH|BEARER|JWT|SALT|PEPPER)S?\d*(?:_|$)/i;
const ABOUT_A_SECRET =
  /_(?:ID|ARN|NAME|FILE|PATH|DIR|SOCK|UR[LI]|ENDPOINT|HOST|DOMAIN|ISSUER|AUDIENCE|REGION|BUCKET|TABLE|PREFIX|HEADER|MODEL|TYPE|VERSION|ALGORITHM|ENCODING|USER(?:NAME)?|EMAIL|AT|EXPIRY)S?$/i;
/** Has a long run in which letters and digits mix. */
const GENERATED = /^(?=.*\d)(?=.*[a-z])(?=.*[a-z\d]{10})(?!.*:\/\/)\S{12,}$/i;
const FILE_PATH = /^(?:\.{1,2}\/|~\/|[A-Z]:\\|\/[a-z]+\/)|\.(?:json|pem|p12|ya?ml|txt)$/;

/** What stands where a secret would: a state, a mask, or sample code's `<key>` and `$KEY`. */
const STAND_INS = [
  /^(?:true|false|yes|no|null|none|required|optional|missing|expired|invalid|string)$/i,
  /^(?:[*.=]+|your[ _-][a-z _-]{1,40}|<[a-z _-]{1,40}>|\$?\{\{?[\w .]{1,40}\}\}?)$/i,
  /^\$[A-Z_]*$/,
];
const SCHEME = /^(?:basic|bearer|token) \S+$/i;

const SHORTEST_SECRET = 6;
const WORD = /^(?:\p{Lu}?[\p{Ll}\p{Lo}]{0,11}|\p{Lu}{1,11})[.,!?]?$/u;

/** The characters of keys and tokens. What separates values in JSON, URLs and prose is left out. */
export const TOKEN_CHARACTERS = String.raw`\w!#$%*+./:=?@^|~-`;
const TOKEN = new RegExp(`^[${TOKEN_CHARACTERS}]+$`);

/** Too short or too much like prose to be hidden wherever it stands: `true`, `ollama`. */
export function isOrdinary(value: string): boolean {
  return value.length < SHORTEST_SECRET || value.split(' ').every((word) => WORD.test(word));
}

export function isToken(value: string): boolean {
  return TOKEN.test(value);
}

/** One token that would not turn up elsewhere by chance. */
export function isDistinctive(value: string): boolean {
  return isToken(value) && !isOrdinary(value) && (/\d/.test(value) || value.length >= 12);
}

/** Whether a field of this name may hold a secret. Its end decides, so `secretary` does not. */
export function isSecretName(name: string): boolean {
  return ALWAYS_SECRET.test(name) || (SOMETIMES_SECRET.test(name) && !NO_CREDENTIAL.test(name));
}

export function isSecretField(name: string, value: string): boolean {
  if (!isSecretName(name) || isStandIn(value)) return false;
  if (ALWAYS_SECRET.test(name) && !ABOUT_PASSWORDS.test(name)) return true;
  if (SCHEME.test(value)) return true;
  // A header's value has a scheme or is generated, where a claim's is `not_required`.
  const words = /authorization$/i.test(name) ? value.replace(/[_-]/g, ' ') : value;
  return !isOrdinary(value) && !isPhrase(words);
}

export function isStandIn(value: string): boolean {
  return value === '' || STAND_INS.some((pattern) => pattern.test(value));
}

/** Several words, perhaps with small numbers among them. */
export function isPhrase(value: string): boolean {
  const isWord = (word: string): boolean => WORD.test(word) || /^\d{1,3}[.,]?$/.test(word);
  return value.includes(' ') && value.split(/[ -]/).every(isWord);
}

export function isSecretVariable(name: string, value: string): boolean {
  if (!SECRET_HINT.test(name)) return false;
  // A limit such as MAX_TOKEN=100000.
  if (/^\d{1,11}$/.test(value)) return false;
  const stem = name.replace(NUMBER_OR_PLURAL, '');
  if (isSecretField(name, value)) return true;
  if (/(?:^|_)(?:KEY|PAT|TOKEN)$/i.test(name) && isDistinctive(value)) return true;
  if (isStandIn(value) || FILE_PATH.test(value)) return false;
  if (isSecretField(stem, value) || SECRET_VARIABLE.test(stem)) return true;
  return SECRET_WORD.test(name) && !ABOUT_A_SECRET.test(name) && GENERATED.test(value);
}

/** Whether a request's header or query parameter holds a credential. */
export function carriesKey(name: string): boolean {
  return CARRIES_KEY.test(name) && !NO_CREDENTIAL.test(name);
}

/** `api_key` and `access_token` are credentials at any address. */
export function isKeyParameter(name: string): boolean {
  return ALWAYS_SECRET.test(name) && !ABOUT_PASSWORDS.test(name);
}

/** `key`, `token`, `sig` and `code` are credentials at some addresses, and data at others. */
export function mayBeKeyParameter(name: string): boolean {
  return /(?:^|[-_])key$|^(?:sig|code)$/i.test(name) || carriesKey(name) || isSecretName(name);
}
