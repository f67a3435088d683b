import { expect, it } from 'vitest';
import { readTraffic } from '../../src/agents/trace/read-traffic.ts';
import type { Api } from '../../src/types/exchange.ts';
import { decode, post, read } from '../wire/calls.ts';

const call = (name: string, id?: string) => ({ type: 'toolCall', name, id, args: {} });
const result = (content: unknown, fields: object) => ({
  role: 'tool',
  parts: [{ type: 'toolResult', content, ...fields }],
});
const asked = (...parts: object[]) => ({ role: 'assistant', parts });
const user = { role: 'user', parts: [] };
const turn = (
  messages: object[],
  parts: object[],
  usage: object | null = { input: 2, output: 1 },
): any => ({
  call: { kind: 'model', api: 'openai-chat', tools: [], messages },
  answer: { kind: 'reply', reply: { parts, usage } },
});
const resultsOf = (...turns: any[]) =>
  readTraffic([turns])!.turns[0]!.toolCalls!.map((toolCall) => toolCall.result);

it('pairs results by id, in any order and between calls', () => {
  const [a, b] = [call('t', 'a'), call('t', 'b')];
  const history = [user, asked(b), result('B', { id: 'b' }), asked(a), result('A', { id: 'a' })];
  expect(resultsOf(turn([user], [a, b]), turn(history, []))).toEqual(['A', 'B']);
});

it('pairs by name and order where there are no ids, or the agent made its own', () => {
  const calls = [call('t'), call('u'), call('t')];
  const history = [
    user,
    asked(call('t', '1'), call('u', '2'), call('t', '3')),
    result('U', { id: '2' }),
    result('T1', { name: 't' }),
    result('T2', { id: '3' }),
  ];
  expect(resultsOf(turn([user], calls), turn(history, []))).toEqual(['T1', 'U', 'T2']);
});

it('does not take an older result for a call with the same id', () => {
  const again = call('t', 'call_0');
  const first = [user, asked(again), result('old', { id: 'call_0' })];
  const second = [...first, asked(again), result('new', { id: 'call_0' })];
  expect(resultsOf(turn([user], [again]), turn(first, [again]), turn(second, []))).toEqual([
    'old',
    'new',
  ]);
});

it.each([
  [{ name: 't', content: '{"n":1}' }, { n: 1 }],
  [{ name: 't', content: null }, null],
  [{ name: 'notes.txt', content: 'hi' }, undefined],
  [{ name: 't', content: 'hi', size: 2 }, undefined],
])("takes off a framework's wrapper, and nothing else: %j", (sent, inner) => {
  const history = [user, asked(call('t')), result(sent, { name: 't' })];
  expect(resultsOf(turn([user], [call('t')]), turn(history, []))).toEqual([
    inner === undefined ? sent : inner,
  ]);
});

it('does not know the tokens when one reply has no usage', () => {
  const traffic = readTraffic([[turn([], [], null), turn([], [])], [turn([], [])]]);
  expect(traffic!.turns.map(({ tokens }) => tokens)).toEqual([null, 3]);
});

it('knows nothing from embeddings alone', () => {
  const embedding: any = {
    call: { kind: 'provider', method: 'POST', path: '/embeddings' },
    answer: { kind: 'http' },
  };
  expect(readTraffic([[embedding]])).toBeNull();
});

const trafficOf = (api: Api, response: object, request = {}) =>
  readTraffic([
    [{ call: decode(api, request), answer: { kind: 'reply', reply: read(api, response) } } as any],
  ])!;

it('does not know the calls or tokens beside an answer that it cannot read', () => {
  const converse: any = {
    call: post('/model/amazon.nova-pro/converse', {}).call,
    answer: { kind: 'http', status: 200 },
  };
  expect(readTraffic([[converse, turn([], [call('t')])]])!.turns).toEqual([
    { toolCalls: null, steps: 2, tokens: null, unreadApi: 'POST /model/amazon.nova-pro/converse' },
  ]);
  expect(trafficOf('openai-responses', { status: 'queued', output: [] }).turns).toEqual([
    { toolCalls: null, steps: 1, tokens: null, unreadApi: 'Responses in the background' },
  ]);
});

const cited = (kind: string) => ({ groundingMetadata: { groundingChunks: [{ [kind]: {} }] } });
const parts = (...given: object[]) => ({ content: { parts: given } });

it.each([
  [{ groundingMetadata: { webSearchQueries: ['rain'] } }, 'googleSearch', { queries: ['rain'] }],
  [cited('web'), 'googleSearch', { queries: [] }],
  [
    { ...cited('web'), urlContextMetadata: { urlMetadata: [{ retrievedUrl: 'u' }] } },
    'urlContext',
    { urls: ['u'] },
  ],
  [cited('maps'), 'googleMaps', {}],
  [cited('retrievedContext'), 'fileSearch', {}],
  [
    {
      ...cited('retrievedContext'),
      ...parts({ toolCall: { toolType: 'FILE_SEARCH', args: { q: 1 } } }),
    },
    'fileSearch',
    { q: 1 },
  ],
  [parts({ executableCode: { code: '1+1' } }), 'codeExecution', { code: '1+1' }],
])('counts a tool that Gemini ran, once: %j', (candidate, name, args) => {
  expect(trafficOf('gemini', { candidates: [candidate] }).turns[0]!.toolCalls).toEqual([
    { name, args },
  ]);
});

it('counts no call for a search that Gemini did not make', () => {
  const candidates = [{ groundingMetadata: { webSearchQueries: [] }, finishReason: 'STOP' }];
  expect(trafficOf('gemini', { candidates }).turns[0]!.toolCalls).toEqual([]);
});

it('takes code for code execution only where Gemini was offered that', () => {
  const candidates = [parts({ executableCode: { code: 'search()' } })];
  const callsWith = (tool: object) =>
    trafficOf('gemini', { candidates }, { tools: [tool] }).turns[0]!.toolCalls;
  expect(callsWith({ fileSearch: {} })).toEqual([]);
  expect(callsWith({ code_execution: {} })).toMatchObject([{ name: 'codeExecution' }]);
});

it('counts a tool that Groq ran', () => {
  const message = { content: 'a', executed_tools: [{ type: 'search', arguments: '{"q":1}' }] };
  expect(trafficOf('openai-chat', { choices: [{ message }] }).turns[0]!.toolCalls).toEqual([
    { name: 'search', args: { q: 1 } },
  ]);
});

it('declares a built-in tool under the name of its calls, so that the other name is warned of', () => {
  const tools = [
    ...['web_search_preview', 'web_search_2025_08_26', 'computer_use_preview'].map((type) => ({
      type,
    })),
    { type: 'function', name: 'show_preview' },
  ];
  expect(trafficOf('openai-responses', { output: [] }, { tools }).declaredTools).toEqual([
    'web_search',
    'computer',
    'show_preview',
  ]);
});
