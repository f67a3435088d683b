export const EXIT = { pass: 0, fail: 1, wrongInput: 2, unchecked: 3 } as const;

export interface Screen {
  /** A person is watching, so a line may be redrawn. */
  interactive: boolean;
  color: boolean;
}

export function detectScreen(): Screen {
  const { CI, FORCE_COLOR, NO_COLOR, TERM } = process.env;
  const terminal = process.stdout.isTTY && TERM !== 'dumb';
  const forced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';
  return { interactive: terminal && !CI, color: !NO_COLOR && (forced || terminal) };
}

export function print(text: string): void {
  process.stdout.write(`${text.replace(/\n$/, '')}\n`);
}

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  }
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
