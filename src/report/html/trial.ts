import { clip, formatCount, formatDuration, plural } from '../../base/format.ts';
import { asText } from '../../base/json.ts';
import type { ConversationTurn, Failure, TrialReport } from '../../types/report.ts';
import type { ServiceRequest } from '../../types/service.ts';
import type { TraceToolCall } from '../../types/trace.ts';
import { escapeMarkup, preformatted } from '../markup.ts';
import { code } from '../wording/blocks.ts';
import { assertionText, toolPath } from '../wording/failures.ts';
import { trialSource } from '../wording/spend.ts';
import { badge, spansHtml } from './blocks.ts';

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

function callStep({ name, args, result }: TraceToolCall): Step {
  const given = args === undefined || args === null ? '' : textHtml(asText(args));
  const returned =
    result === undefined ? '' : `<div class="result">${textHtml(asText(result))}</div>`;
  return step('Tool', `<div class="call"><b>${escapeMarkup(name)}</b>${given}${returned}</div>`);
}

function requestStep({ service, method, path, body, status }: ServiceRequest): Step {
  const line = `${method} ${clip(path, 1000)} · ${status ?? 'no answer'}`;
  const sent = body === undefined || body === null ? '' : textHtml(asText(body));
  return step(
    'Service',
    `<div class="call"><b>${escapeMarkup(service)}</b> ${escapeMarkup(line)}${sent}</div>`,
  );
}

function turnSteps({ input, toolCalls, requests = [], output }: ConversationTurn) {
  return {
    user: step('User', textHtml(input)),
    calls: toolCalls.map(callStep),
    requests: requests.map(requestStep),
    answer: step('Agent', output === '' ? '<p class="muted">No answer.</p>' : textHtml(output)),
    /** Takes the failures that belong to no single step, such as a tool that was never called. */
    end: step('Check'),
  };
}

/** The trial in order, with each failure on the step that caused it. */
function stepsOf({ conversation, error, failures }: TrialReport): Step[] {
  const turns = conversation.map(turnSteps);
  const allCalls = turns.flatMap(({ calls }) => calls);
  const crash = error === null ? undefined : step('Error', textHtml(error));
  const end = step('Check');
  const stepOf = ({ turn, call, assertion }: Failure): Step | undefined => {
    const own = turn === null ? undefined : turns[turn];
    if (call !== null) return (own?.calls ?? allCalls)[call];
    if (ABOUT_THE_ANSWER.test(assertion)) return (turn === null ? turns.at(-1) : own)?.answer;
    return assertion.startsWith('must_not_error') ? crash : own?.end;
  };
  for (const failure of failures) (stepOf(failure) ?? end).failures.push(failure);
  return [
    ...turns.flatMap((turn) => [turn.user, ...turn.calls, ...turn.requests, turn.answer, turn.end]),
    ...(crash ? [crash] : []),
    end,
  ].filter(({ html, failures: own }) => html !== '' || own.length > 0);
}

function stepHtml({ who, html, failures }: Step): string {
  const notes = failures.map((failure) => {
    const spans = ['✗ ', code(assertionText(failure)), ' at ', { place: failure }];
    return `<div class="broken"><p>${spansHtml(spans)}</p>${textHtml(failure.message)}</div>`;
  });
  const mark = failures.length > 0 ? ' class="at-fault"' : '';
  return `<li${mark}><span class="who">${who}</span><div>${html}${notes.join('')}</div></li>`;
}

export function trialHtml(trial: TrialReport, open: boolean): string {
  const { index, passed, tokens, steps, stderr } = trial;
  const status = badge(passed ? { label: 'pass', tone: 'good' } : { label: 'fail', tone: 'bad' });
  const facts = [
    trial.toolsKnown ? toolPath(trial.toolsCalled) : 'tools not known',
    ...(steps === null ? [] : [plural(steps, 'step')]),
    ...(tokens === null ? [] : [plural(tokens, 'token')]),
    formatDuration(trial.latency),
    trialSource(trial),
  ];
  const shown = stepsOf(trial);
  if (stderr?.trim()) shown.push(step('Stderr', preformatted(stderr.slice(-MAX_TEXT_LENGTH))));
  return (
    `<details class="trial"${open ? ' open' : ''}><summary><b>Trial ${index + 1}</b> ${status} ` +
    `<span class="muted">${escapeMarkup(facts.join(' · '))}</span></summary>` +
    `<ol class="steps">${shown.map(stepHtml).join('')}</ol></details>`
  );
}
