import { isObject } from '../../../base/json.ts';
import { type Field, fieldAt, listAt } from '../../fields.ts';
import type { OwnCall, OwnTools } from '../../model/codec.ts';

/** Gemini's `toolType`, and the name under which a request declares that tool. */
const GEMINI_TOOLS = new Map([
  ['GOOGLE_SEARCH_WEB', 'googleSearch'],
  ['GOOGLE_SEARCH_IMAGE', 'googleSearch'],
  ['GOOGLE_MAPS', 'googleMaps'],
  ['URL_CONTEXT', 'urlContext'],
  ['FILE_SEARCH', 'fileSearch'],
]);

export const ownTools: OwnTools = {
  nameOfCalls({ name, extra }) {
    if (extra?.settings === undefined) return undefined;
    if (name === 'googleSearchRetrieval' || name === 'enterpriseWebSearch') return 'googleSearch';
    return name === 'retrieval' ? 'fileSearch' : name;
  },
  callIn({ executableCode, toolCall }, tools) {
    // The other tools show as code too. With no tools at all, they are in a cache.
    if (
      executableCode &&
      (tools.length === 0 || tools.some(({ name }) => name === 'codeExecution'))
    )
      return { name: 'codeExecution', args: executableCode };
    if (!isObject(toolCall) || typeof toolCall.toolType !== 'string') return undefined;
    const { toolType, args } = toolCall;
    return { name: GEMINI_TOOLS.get(toolType) ?? toolType, args: args ?? {} };
  },
  callsBeside: (extra, isShown) =>
    groundingCalls(extra.candidate).filter(({ name }) => !isShown(name)),
};

function groundingCalls(candidate: Field): OwnCall[] {
  if (!candidate) return [];
  const grounding = fieldAt(candidate, 'groundingMetadata');
  const chunks = listAt(grounding, 'groundingChunks');
  const cites = (kind: string): boolean => chunks.some((chunk) => kind in chunk);
  const urls = listAt(fieldAt(candidate, 'urlContextMetadata'), 'urlMetadata').flatMap(
    ({ retrievedUrl }) => retrievedUrl ?? [],
  );
  const queries = ['webSearchQueries', 'imageSearchQueries'].flatMap(
    (key) => fieldAt(grounding, key) ?? [],
  );
  const calls: OwnCall[] = [];
  // Fetched pages are cited as `web` too.
  if (queries.length > 0 || (cites('web') && urls.length === 0))
    calls.push({ name: 'googleSearch', args: { queries } });
  if (urls.length > 0) calls.push({ name: 'urlContext', args: { urls } });
  if (cites('retrievedContext')) calls.push({ name: 'fileSearch', args: {} });
  if (cites('maps')) calls.push({ name: 'googleMaps', args: {} });
  return calls;
}
