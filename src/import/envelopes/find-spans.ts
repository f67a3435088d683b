import { isObject } from '../../base/json.ts';
import type { Fields, Found } from '../trace.ts';
import { MAX_NESTING } from '../values.ts';
import { langfuse } from './langfuse.ts';
import { langsmith } from './langsmith.ts';
import { openTelemetry } from './open-telemetry.ts';

/** A whole conversation: OpenAI's and Anthropic's `messages`, Gemini's `contents`, or ShareGPT. */
function chat(record: Fields): Found | undefined {
  const messages = record.messages ?? record.contents ?? record.conversations;
  return Array.isArray(messages) ? { chat: record } : undefined;
}

const ENVELOPES = [langsmith, langfuse, openTelemetry, chat];

/** Where a span may hold further spans. */
const CHILDREN = ['observations', 'child_runs', 'children'];

/** Looks through any wrapping, such as `resourceSpans`, `batches` or `data`, for what an envelope knows. */
export function* findSpans(value: unknown, depth = 0): Generator<Found, void, void> {
  if (typeof value !== 'object' || value === null || depth > MAX_NESTING) return;
  if (Array.isArray(value) && isObject(value[0]) && typeof value[0].role === 'string') {
    return yield { chat: { messages: value } };
  }
  let inner: unknown[] = Object.values(value);
  if (isObject(value)) {
    for (const envelope of ENVELOPES) {
      const found = envelope(value);
      if (!found) continue;
      yield found;
      inner = CHILDREN.map((key) => value[key]);
      break;
    }
  }
  for (const item of inner) yield* findSpans(item, depth + 1);
}
