import { clip, formatCount, formatDuration, plural } from '../../base/format.ts';
import { asText } from '../../base/json.ts';
import type { AssertionReport, ContractReport, Failure, TrialReport } from '../../types/report.ts';
import type { ServiceRequest } from '../../types/service.ts';
import type { ConversationTurn, TraceToolCall } from '../../types/trace.ts';
import { escapeMarkup, preformatted } from '../markup.ts';
import { code } from '../wording/blocks.ts';
import { endingText } from '../wording/conversations.ts';
import { assertionText, toolPath } from '../wording/failures.ts';
import { trialSource } from '../wording/spend.ts';
import { badge, linkTo, spansHtml, wrappable } from './blocks.ts';

const MAX_TEXT_LENGTH = 10_000;
const ABOUT_THE_ANSWER = /^must_(contain|not_contain|match)/;

interface Step {
  who: string;
  html: string;
  failures: Failure[];
}

const step = (who: string, html = ''): Step => ({ who, html, failures: [] });

function textHtml(text: string): string {
  const rest = text.length - MAX_TEXT_LENGTH;
  const note = `<p class="muted">${formatCount(rest)} more characters are in the JSON report.</p>`;
  return `<div class="text">${escapeMarkup(clip(text, MAX_TEXT_LENGTH))}</div>${rest > 0 ? note : ''}`;
}

/** After a crash some assertions are not checked, so none is said to have held. */
function heldIn(
  { error, passed, failures }: TrialReport,
  all: readonly AssertionReport[],
): AssertionReport[] {
  if (error !== null && !passed) return [];
  const isListed = (text: string): boolean => all.some(({ assertion }) => assertion === text);
  const breaks = (failure: Failure, { assertion, file, line, turn }: AssertionReport): boolean =>
    failure.file === file &&
    failure.line === line &&
    (turn === null || failure.turn === turn) &&
    // A trial may have had more to mask in the text.
    (failure.assertion === assertion || !isListed(failure.assertion));
  return all.filter((one) => !failures.some((failure) => breaks(failure, one)));
}

function assertionHtml(mark: string, one: AssertionReport): string {
  return spansHtml([`${mark} `, code(assertionText(one)), ' at ', { place: one }]);
}

function checkStep(held: readonly AssertionReport[], turn: number | null): Step {
  const own = held.filter((one) => one.turn === turn);
  return step('Check', own.map((one) => `<p class="held">${assertionHtml('✓', one)}</p>`).join(''));
}

function callStep({ name, args, result }: TraceToolCall): Step {
  const given = args === undefined || args === null ? '' : textHtml(asText(args));
  const returned =
    result === undefined ? '' : `<div class="result">${textHtml(asText(result))}</div>`;
  return step(
    'Tool',
    `<div class="call"><b>${escapeMarkup(name)}</b>${wrappable(given + returned)}</div>`,
  );
}

function requestStep({ service, method, path, body, status }: ServiceRequest): Step {
  const line = `${method} ${clip(path, 1000)} · ${status ?? 'no answer'}`;
  const sent = body === undefined || body === null ? '' : textHtml(asText(body));
  return step(
    'Service',
    `<div class="call"><b>${escapeMarkup(service)}</b> ${escapeMarkup(line)}${wrappable(sent)}</div>`,
  );
}

function turnSteps({ input, toolCalls, requests = [], output }: ConversationTurn, end: Step) {
  return {
    user: step('User', textHtml(input)),
    calls: toolCalls.map(callStep),
    requests: requests.map(requestStep),
    answer: step('Agent', output === '' ? '<p class="muted">No answer.</p>' : textHtml(output)),
    /** Takes the failures that belong to no single step, such as a tool that was never called. */
    end,
  };
}

/** The trial in order, with each failure on the step that caused it. */
function stepsHtml(trial: TrialReport, assertions: readonly AssertionReport[]): string {
  const { conversation, ending, error, failures, stderr } = trial;
  const held = heldIn(trial, assertions);
  const turns = conversation.map((turn, at) => turnSteps(turn, checkStep(held, at)));
  const allCalls = turns.flatMap(({ calls }) => calls);
  const crash = error === null ? undefined : step('Error', textHtml(error));
  const end = checkStep(held, null);
  const stepOf = ({ turn, call, assertion }: Failure): Step | undefined => {
    const own = turn === null ? undefined : turns[turn];
    if (call !== null) return (own?.calls ?? allCalls)[call];
    if (ABOUT_THE_ANSWER.test(assertion)) return (turn === null ? turns.at(-1) : own)?.answer;
    return assertion.startsWith('must_not_error') ? crash : own?.end;
  };
  for (const failure of failures) (stepOf(failure) ?? end).failures.push(failure);
  const part = (label: string, steps: Step[]): string => {
    const shown = steps.filter(({ html, failures: own }) => html !== '' || own.length > 0);
    const heading = turns.length > 1 && shown.length > 0 ? `<li class="turn">${label}</li>` : '';
    return heading + shown.map(stepHtml).join('');
  };
  const why = ending ? [step('End', textHtml(`It ended as ${endingText(ending)}`))] : [];
  const printed = stderr?.trim()
    ? [step('Stderr', preformatted(stderr.slice(-MAX_TEXT_LENGTH)))]
    : [];
  return [
    ...turns.map((turn, at) =>
      part(`Turn ${at + 1}`, [turn.user, ...turn.calls, ...turn.requests, turn.answer, turn.end]),
    ),
    part('The whole conversation', [...(crash ? [crash] : []), ...why, end, ...printed]),
  ].join('');
}

function stepHtml({ who, html, failures }: Step): string {
  const notes = failures.map((failure) => {
    return `<div class="broken"><p>${assertionHtml('✗', failure)}</p>${textHtml(failure.message)}</div>`;
  });
  const mark = failures.length > 0 ? ' class="at-fault"' : '';
  return `<li${mark}><span class="who">${who}</span><div>${html}${notes.join('')}</div></li>`;
}

export function trialHtml(
  trial: TrialReport,
  { id, assertions = [] }: ContractReport,
  open: boolean,
): string {
  const { index, passed, tokens, steps } = trial;
  const status = badge(passed ? { label: 'pass', tone: 'good' } : { label: 'fail', tone: 'bad' });
  const facts = [
    trial.toolsKnown ? toolPath(trial.toolsCalled) : 'tools not known',
    ...(steps === null ? [] : [plural(steps, 'step')]),
    ...(tokens === null ? [] : [plural(tokens, 'token')]),
    formatDuration(trial.latency),
    trialSource(trial),
  ];
  const link = linkTo({ contract: id, trial: String(index + 1) }, 'Link to this trial');
  return (
    `<details class="trial" data-trial="${index + 1}"${open ? ' open' : ''}><summary><b>Trial ${index + 1}</b> ${status} ` +
    `<span class="muted">${facts.map((fact) => `<span class="fact">${escapeMarkup(fact)}</span>`).join(' · ')}</span></summary>` +
    `<ol class="steps">${stepsHtml(trial, assertions)}</ol><p class="link">${link}</p></details>`
  );
}
