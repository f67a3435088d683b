import { parseStoredFile, readStoredFile, type StoredFormat } from '../../base/stored-file.ts';
import { createExpander } from '../../recording/format/expand-exchanges.ts';
import {
  asFields,
  asNumber,
  asString,
  asTime,
  field,
  type Fields,
  listOf,
  optional,
  optionalField,
  refuse,
  shape,
} from '../../recording/format/stored-fields.ts';
import { asSemanticRequest, asSemanticResponse } from '../semantic/read-semantic.ts';
import type { Cassette, RecordedTurn } from '../types.ts';
import { type Notes, viewOf } from './exchange.ts';
import { formatCassette } from './format-cassette.ts';

/** Reads the text of a cassette file of either version. Text that is not JSON is a SyntaxError. */
export function parseCassette(text: string, expectedName?: string): Cassette {
  const json = text.replace(/^\uFEFF/, '');
  return withSyntaxErrors(() =>
    parseStoredFile(json, expectedName ?? 'cassette', formatFor(expectedName)),
  );
}

/** Null when there is no such file. */
export function readCassetteFile(path: string, name: string): Cassette | null {
  return withSyntaxErrors(() => readStoredFile(path, formatFor(name)));
}

function withSyntaxErrors<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    const isSyntax = error instanceof Error && error.cause instanceof SyntaxError;
    throw isSyntax ? new SyntaxError(error.message) : error;
  }
}

function formatFor(name: string | undefined): StoredFormat<Cassette> {
  return {
    noun: 'cassette',
    version: 2,
    remedy: 'Restore it from git, or delete it to record it again.',
    parse: (data) => readCassette(data, name),
  };
}

function readCassette(data: Fields, expectedName: string | undefined): Cassette {
  const schemaVersion = field(data, 'schemaVersion', (version) =>
    version === 1 || version === 2 ? version : refuse(version, '1 or 2'),
  );
  const asName = (name: unknown): string =>
    name === (expectedName ?? name) ? asString(name) : refuse(name, `"${expectedName}"`);
  const metadata = optionalField(data, 'metadata', asFields);
  return {
    ...(schemaVersion === 1 && data),
    schemaVersion,
    name: field(data, 'name', asName),
    createdAt: field(data, 'createdAt', asTime),
    updatedAt: field(data, 'updatedAt', asTime),
    turns: schemaVersion === 1 ? readVersion1Turns(data) : readTurns(data),
    ...(metadata && { metadata }),
  };
}

function readVersion1Turns(data: Fields): RecordedTurn[] {
  let position = 0;
  const turn = shape({
    index: (index) => index === position++ || refuse(index, `${position - 1}`),
    fingerprint: asString,
    request: asSemanticRequest,
    response: asSemanticResponse,
  });
  field(data, 'turns', listOf(turn));
  return data.turns as RecordedTurn[];
}

function readTurns(data: Fields): RecordedTurn[] {
  // A user's store that saves `JSON.stringify(cassette)` has the turns spelt out.
  if (field(data, 'turns', listOf(asFields)).some((turn) => 'exchange' in turn)) {
    return readTurns(asFields(JSON.parse(formatCassette(data as unknown as Cassette))));
  }
  const notes = field(data, 'turns', listOf(readNotes));
  const turns = field(data, 'turns', createExpander(data));
  return turns.map((turn, index) => viewOf({ turn, ...notes[index] }, index));
}

const readNotes = shape<Notes>({
  fingerprint: optional(asString),
  costUsd: optional(asNumber),
  streamed: (streamed) => streamed === true || undefined,
  personalData: optional(asString),
});
