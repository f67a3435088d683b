/** What a text's place says about it. In `sealed` text, such as a signature, only known secrets count. */
export type TextRole = 'plain' | 'sealed' | 'secret' | 'phone';
export type TextMapper = (text: string, role: TextRole) => string;
export declare function roleOf(key: string, text: string): TextRole;
/** A copy of a JSON value with every text mapped, keys included. `key` is the field it is in. */
export declare function mapTexts<T>(value: T, map: TextMapper, key?: string): T;
