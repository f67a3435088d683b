import { clip, formatCount, formatDuration, plural } from '../base/format.ts';
import { plainText } from '../report/plain-text.ts';
import { renderContractLine } from '../report/terminal.ts';
import type { Progress } from '../types/progress.ts';
import { print, type Screen } from './screen.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const CLEAR_LINE = '\r\u001B[2K';

/** Prints a line as each contract ends, unless `quiet`, and on a terminal, keeps a status line below them. */
export function showProgress(
  screen: Screen,
  { quiet = false } = {},
): {
  update: (event: Progress) => void;
  stop: () => void;
} {
  const started = Date.now();
  const seen = { total: 0, contracts: 0, trials: 0, live: 0 };
  const lines: string[] = [];
  const pause = { until: 0, reason: '' };

  function flush(): void {
    if (screen.interactive) process.stdout.write(CLEAR_LINE);
    if (lines.length > 0) print(lines.splice(0).join('\n'));
  }
  function draw(): void {
    const elapsed = Date.now() - started;
    const left = pause.until - Date.now();
    const status = [
      `${SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length]} ${formatCount(seen.contracts)} of ${plural(seen.total, 'contract')}`,
      `${plural(seen.trials, 'trial')} (${formatCount(seen.live)} live)`,
      left > 0 ? `waiting ${formatDuration(left)}: ${pause.reason}` : formatDuration(elapsed),
    ].join(' · ');
    process.stdout.write(CLEAR_LINE + clip(status, (process.stdout.columns || 80) - 1));
  }
  const timer = screen.interactive ? setInterval(draw, FRAME_MS).unref() : undefined;

  return {
    update(event) {
      switch (event.kind) {
        case 'started':
          seen.total = event.contracts;
          break;
        case 'trial':
          seen.trials++;
          if (event.source === 'live' || event.source === 'mixed') seen.live++;
          break;
        case 'contract':
          seen.contracts++;
          if (quiet) break;
          // A replay ends many contracts at once, and one write serves them all.
          if (lines.push(renderContractLine(event.contract, screen)) === 1) setImmediate(flush);
          break;
        case 'waiting':
          pause.reason = plainText(event.reason).replaceAll('\n', ' ');
          // Trials wait together, and one line is enough for them all.
          if (!screen.interactive && pause.until <= Date.now()) {
            print(`Waiting ${formatDuration(event.ms)}: ${pause.reason}`);
          }
          pause.until = Date.now() + event.ms;
          break;
      }
    },
    stop() {
      clearInterval(timer);
      flush();
    },
  };
}
