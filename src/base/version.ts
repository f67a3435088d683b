export const VERSION = '1.0.0';

/** Where the Action and the CLI are published, as workflows and commands name it. */
export const REPOSITORY = 'org/agent-spec';

/** Runs a release of the CLI with nothing installed. Since 12, npm fetches from git only if allowed. */
export function npxCommand(ref: string): string {
  return `npx --allow-git=root 'github:${REPOSITORY}#${ref.replaceAll("'", `'\\''`)}'`;
}
