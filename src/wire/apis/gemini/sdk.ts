import { isObject } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { defined, type Field, isAbsent, objectOf, objectsOf, omit, textOf } from '../../fields.ts';
import type { Sdk } from '../../model/codec.ts';
import { decodeRequest } from './request.ts';

// `@google/genai` takes shorthands that the API does not, and adds getters to its responses.

const BESIDE_CONTENTS = ['tools', 'toolConfig', 'safetySettings', 'cachedContent', 'labels'];
const FOR_THE_SDK = ['httpOptions', 'abortSignal', 'automaticFunctionCalling'];

export const sdk: Sdk = {
  provider: 'google',
  decodeRequest: (request) => decodeRequest(bodyOf(request), { model: textOf(request.model) }),
  // It holds the response's headers.
  stripFields: (response) => omit(response, 'sdkHttpResponse'),
  addFields: (response) => Object.assign(new GeminiResponse(), response),
  finish: { done: 'STOP', tools: 'STOP', length: 'MAX_TOKENS', filtered: 'SAFETY' },
};

/** The arguments of `generateContent` as the body that they stand for. */
function bodyOf({ contents, config: given, ...rest }: JsonObject): JsonObject {
  const config = objectOf(given);
  const system = config.systemInstruction ?? rest.systemInstruction;
  return defined({
    generationConfig: omit(config, 'systemInstruction', ...BESIDE_CONTENTS, ...FOR_THE_SDK),
    ...omit(rest, 'model'),
    ...Object.fromEntries(BESIDE_CONTENTS.map((key) => [key, config[key] ?? rest[key]])),
    systemInstruction: isAbsent(system) ? undefined : contentsOf(system)[0],
    contents: isAbsent(contents) ? undefined : contentsOf(contents),
  });
}

/** Text, a part or a list of them is one message of the user's. */
function contentsOf(given: JsonValue): JsonValue[] {
  const items = Array.isArray(given) ? given : [given];
  if (items.every((item) => isObject(item) && 'parts' in item)) return items;
  return [{ role: 'user', parts: items.map((item) => (isObject(item) ? item : { text: item })) }];
}

class GeminiResponse {
  declare candidates: Field;

  get text(): string | undefined {
    const texts = this.#parts().flatMap(({ text, thought }) =>
      typeof text === 'string' && thought !== true ? text : [],
    );
    return texts.length > 0 ? texts.join('') : undefined;
  }

  get functionCalls(): JsonObject[] | undefined {
    const calls = this.#fields('functionCall');
    return calls.length > 0 ? calls : undefined;
  }

  /** Base64. */
  get data(): string | undefined {
    const pieces = this.#fields('inlineData').flatMap(({ data }) =>
      typeof data === 'string' ? [Buffer.from(data, 'base64')] : [],
    );
    return pieces.length > 0 ? Buffer.concat(pieces).toString('base64') : undefined;
  }

  get executableCode(): Field {
    return this.#fields('executableCode')[0]?.code;
  }

  get codeExecutionResult(): Field {
    return this.#fields('codeExecutionResult')[0]?.output;
  }

  #parts(): JsonObject[] {
    return objectsOf(objectOf(objectsOf(this.candidates)[0]?.content).parts);
  }

  #fields(name: string): JsonObject[] {
    return this.#parts()
      .map((part) => part[name])
      .filter((field) => isObject(field));
  }
}
