import type { Step } from '../trace.ts';

/** Bounds the walk upwards, which a span that is its own ancestor would never end. */
const MAX_ANCESTORS = 200;

/** The steps of one trace, in the order in which they began. */
export class StepTree {
  readonly steps: Step[];
  /** One for each call of a model, however many spans report it. */
  readonly models: Step[];
  readonly tools: Step[];
  readonly #byId = new Map<string, Step>();

  constructor(parts: readonly Step[]) {
    const logs = parts.filter(({ isLog }) => isLog).sort(byStart);
    for (const part of parts) if (!part.isLog) this.#add(part);
    for (const part of new Map(logs.map((log) => [JSON.stringify(log), log])).values())
      this.#add(part);
    this.steps = [...this.#byId.values()].sort(byStart);

    // Some tracers give a tool a plain span, under the name that the model asked for.
    const asked = new Set(
      this.steps.flatMap(({ output }) =>
        output.flatMap(({ calls = [] }) => calls.map(({ name }) => name)),
      ),
    );
    for (const { kind, name } of this.steps) if (kind === 'tool') asked.delete(name);
    for (const step of this.steps) if (!step.kind && asked.has(step.name)) step.kind = 'tool';
    this.tools = this.steps.filter(({ kind }) => kind === 'tool');

    const wrappers = new Set<Step>();
    for (const step of this.steps.filter(({ kind }) => kind === 'model')) {
      for (const above of this.ancestors(step)) {
        if (above.kind === 'tool') break;
        if (above.kind !== 'model') continue;
        wrappers.add(above);
        if (step.input.length === 0) step.input = above.input;
        if (step.output.length === 0 && !step.error) step.output = above.output;
        step.tokens ??= above.tokens;
      }
    }
    this.models = this.steps.filter((step) => step.kind === 'model' && !wrappers.has(step));
  }

  /** The nearest first. */
  ancestors(step: Step): Step[] {
    const found: Step[] = [];
    let above = this.#byId.get(step.parentId ?? '');
    while (above && above !== step && found.push(above) < MAX_ANCESTORS)
      above = this.#byId.get(above.parentId ?? '');
    return found;
  }

  /** Whether it ran inside a tool, as the steps of an agent that another one calls do. */
  isNested(step: Step): boolean {
    // Not every tracer makes those the tool's children.
    const { start = 0, end = Infinity } = step;
    const isDuring = (tool: Step): boolean =>
      (tool.start ?? Infinity) < start && end < (tool.end ?? 0);
    return (
      this.ancestors(step).some(({ kind }) => kind === 'tool') ||
      (step.kind === 'model' && this.tools.some(isDuring))
    );
  }

  /** A step may come in parts: a run's start and its end, or a span and its log records. */
  #add(part: Step): void {
    const step = this.#byId.get(part.id);
    if (!step) return void this.#byId.set(part.id, part);
    const joined = (side: 'input' | 'output'): Step['input'] => {
      if (step[side].length === 0 && part.isLog) step.isLog = true;
      return step[side].length === 0 || (part.isLog && step.isLog)
        ? [...step[side], ...part[side]]
        : step[side];
    };
    const known = Object.entries(step).filter(([, value]) => value !== undefined && value !== '');
    // A log record does not say whether its span is a model's call or a whole agent.
    const kind = part.isLog && step.name !== '' ? step.kind : (step.kind ?? part.kind);
    const [input, output] = [joined('input'), joined('output')];
    this.#byId.set(part.id, {
      ...part,
      ...Object.fromEntries(known),
      isLog: step.isLog,
      kind,
      input,
      output,
    });
  }
}

function byStart(a: Step, b: Step): number {
  return (a.start ?? 0) - (b.start ?? 0);
}
