/** Under npx one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ONE_INTERRUPTION_MS = 2000;

/** The first Ctrl-C ends the agents and reports what is known. A later one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ONE_INTERRUPTION_MS) process.exit();
      controller.abort();
    });
  }
  return controller.signal;
}
