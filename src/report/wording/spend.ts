import { clip, formatCount, plural } from '../../base/format.ts';
import type { ContractReport, Report, Spend, TrialReport } from '../../types/report.ts';
import type { ServiceTraffic } from '../../types/service.ts';
import { oneLine } from '../plain-text.ts';
import { shortList } from './blocks.ts';

const SOURCES: Record<TrialReport['source'], string> = {
  replayed: 'replayed',
  live: 'live',
  mixed: 'partly live',
  none: 'nothing replayed',
};

/** A trial's `source` is about model calls alone. */
export function trialSource({ source, conversation }: TrialReport): string {
  const usedServices = conversation.some(({ requests }) => requests?.length);
  return source === 'none' && usedServices ? 'no model call seen' : SOURCES[source];
}

/** Where a contract's trials came from. */
export function sourceOf({ trials, services }: ContractReport): string {
  const sources = new Set(trials.map((trial) => trial.source));
  const [only = 'none'] = sources;
  if (sources.size <= 1) {
    return only === 'none' && services?.replayedCalls
      ? 'only service calls replayed'
      : SOURCES[only];
  }
  return sources.has('live') || sources.has('mixed') ? SOURCES.mixed : 'partly replayed';
}

/** In the unit of the spec's prices, which name no currency. A small cost never rounds to 0. */
export function formatCost(cost: number): string {
  if (cost === 0 || cost >= 0.1) return cost.toFixed(2);
  return cost.toFixed(Math.min(12, 1 - Math.floor(Math.log10(cost))));
}

/** `(1,450 tokens, cost 0.12)`. */
export function describeAmount(tokens: number, cost: number | null, verb = 'cost'): string {
  return `(${plural(tokens, 'token')}${cost === null ? '' : `, ${verb} ${formatCost(cost)}`})`;
}

export function describeSpend(spend: Spend, nothingLive: string): string {
  const replayed =
    spend.replayedCalls === 0
      ? 'nothing'
      : `${plural(spend.replayedCalls, 'call')} ${describeAmount(spend.replayedTokens, spend.replayedCost, 'saved')}`;
  const live =
    spend.liveCalls === 0
      ? nothingLive
      : `spent ${plural(spend.liveCalls, 'live call')} ${describeAmount(spend.liveTokens, spend.liveCost)}`;
  return `${replayed}; ${live}.`;
}

export function unseenTrials({ contracts }: Report): number {
  return contracts.flatMap(({ trials }) => trials.filter(({ source }) => source === 'none')).length;
}

/** What was replayed and what was spent, with the simulated user, the judge and the services apart. */
export function spendLine(report: Report): string {
  const { services } = report.totals;
  return services ? `${modelLine(report)} ${servicesLine(services)}` : modelLine(report);
}

function servicesLine(traffic: ServiceTraffic): string {
  const { replayedCalls, liveCalls, standInCalls, undeclaredHosts } = traffic;
  const stoodIn = standInCalls === 0 ? '' : `, ${formatCount(standInCalls)} answered by stand-ins`;
  const calls = `Services: ${plural(replayedCalls, 'call')} replayed, ${formatCount(liveCalls)} live${stoodIn}.`;
  const hosts = undeclaredHosts.map((host) => clip(oneLine(host), 100));
  return hosts.length === 0
    ? calls
    : `${calls} Not declared, so not recorded: ${shortList(hosts, 10, ', ')}.`;
}

function modelLine(report: Report): string {
  const { totals } = report;
  // An agent whose traffic we never saw may have spent money all the same.
  const agent = describeSpend(
    totals,
    unseenTrials(report) > 0 ? 'saw no live call' : 'spent nothing',
  );
  const helpers = Object.entries({ 'Simulated user': totals.user, Judge: totals.judge }).flatMap(
    ([who, spend]) =>
      spend && spend.liveCalls + spend.replayedCalls > 0
        ? `${who}: replayed ${describeSpend(spend, 'spent nothing')}`
        : [],
  );
  if (helpers.length === 0) {
    const onlyServices = totals.replayedCalls === 0 && totals.services?.replayedCalls;
    return `${onlyServices ? 'Model: replayed' : 'Replayed'} ${agent}`;
  }
  return `Agent: replayed ${agent} ${helpers.join(' ')}`;
}
