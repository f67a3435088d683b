import { isObject } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';

/** JsonFields whose whole value is the user's own. */
const USER_DATA = /^(args|response|labels|default|example|partMetadata|headers|\w+JsonSchema)$/;
/** JsonFields of a schema whose keys are the user's own, and whose values are schemas. */
const USER_NAMES = /^(properties|\$?defs)$/;

/** The API takes every field name in snake_case too. */
export function camelCase(object: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([given, value]) => {
      const camel = given.replace(/(?<=[a-z\d])_([a-z])/g, (_all, letter: string) =>
        letter.toUpperCase(),
      );
      const key = Object.hasOwn(object, camel) ? given : camel;
      if (USER_DATA.test(camel)) return [key, value];
      if (!USER_NAMES.test(camel) || !isObject(value)) return [key, convert(value)];
      return [
        key,
        Object.fromEntries(Object.entries(value).map(([name, item]) => [name, convert(item)])),
      ];
    }),
  );
}

function convert(value: JsonValue): JsonValue {
  if (Array.isArray(value)) return value.map(convert);
  return isObject(value) ? camelCase(value) : value;
}
