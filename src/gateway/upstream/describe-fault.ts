import { formatDuration } from '../../base/format.ts';
import type { ProviderFault } from '../../wire/http/faults.ts';

const REMEDIES: Record<ProviderFault['kind'], string> = {
  key: 'Check the API key, and that it may use this model.',
  quota: 'Add credit or raise the limit, then run again.',
  'rate-limit': 'It lasts too long to wait out: run again later, or with a lower concurrency.',
  outage: "Check the base URL and the provider's status, then run again.",
  cut: 'Run again.',
  rejected: '',
};

/** The place, the cause and the way out. It quotes the provider, so it must be masked. */
export function describeFault(
  host: string,
  { kind, message, retryAfterMs }: ProviderFault,
): string {
  const asked = retryAfterMs ? ` It asks for a wait of ${formatDuration(retryAfterMs)}.` : '';
  return `${host}: ${message.replace(/\.$/, '')}.${asked} ${REMEDIES[kind]}`.trimEnd();
}
