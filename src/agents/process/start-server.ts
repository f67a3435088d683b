import { setTimeout } from 'node:timers/promises';
import type { StartServer } from '../../services/mcp/link.ts';
import type { AgentSetting } from '../agent.ts';
import { describeCommand, startProcess, withStderr } from './start-process.ts';

/** For a server to exit by itself once its input is closed, as MCP asks of it. */
const EXIT_MS = 500;

/** Starts a stdio MCP server in the spec's folder, with the run's environment. */
export async function startServer(
  command: string[],
  onOutput: (text: string) => void,
  { dir, env }: AgentSetting,
): ReturnType<StartServer> {
  const running = await startProcess({ command, cwd: dir, env, onOutput });
  return {
    stdin: running.stdin,
    ended: running.exit.then(({ description }) => {
      const stderr = running.takeStderr();
      return (advice) =>
        withStderr(`(${describeCommand(command)}) ${description}. ${advice}`, stderr);
    }),
    async stop() {
      running.stdin.end();
      await Promise.race([running.exit, setTimeout(EXIT_MS, undefined, { ref: false })]);
      await running.stop();
    },
  };
}
