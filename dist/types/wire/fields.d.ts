import type { JsonObject, JsonValue } from '../types/json.js';
import type { ValueMapper } from './protocol.js';
export type Field = JsonValue | undefined;
export type JsonFields = Record<string, Field>;
/** A body is not of the shape that its path promised. */
export declare class ShapeError extends Error {
}
export declare function isAbsent(value: Field): value is null | undefined;
export declare function isBlank(value: Field): boolean;
export declare function objectOf(value: Field): JsonObject;
export declare function objectsOf(value: Field): JsonObject[];
export declare function textOf(value: Field): string;
export declare function fieldsWhere(fields: JsonFields, keep: (value: JsonValue, key: string) => boolean): JsonObject;
export declare function defined(fields: JsonFields): JsonObject;
/** For a request's settings, where an empty object or list can switch something on. */
export declare function withoutNulls(fields: JsonFields): JsonObject;
export declare function withoutBlanks(fields: JsonFields): JsonObject;
export declare function omit(fields: JsonFields, ...keys: string[]): JsonObject;
/** Undefined for the usual value, which need not be stored. */
export declare function unless(usual: JsonValue, value: Field): Field;
/** To spread into a part, a message or a reply: nothing, when no field says anything. */
export declare function extraOf(fields: JsonFields): {
    extra?: JsonObject;
};
/** To spread: the field, when it is text. */
export declare function optionalText<Key extends string>(key: Key, value: Field): Partial<Record<Key, string>>;
/** A copy with the named fields mapped, where they are present. */
export declare function mapFields<T extends object>(owner: T, fields: readonly string[], map: ValueMapper): T;
export declare function fieldAt(value: Field, key: string): Field;
export declare function listAt(value: Field, key: string): JsonObject[];
