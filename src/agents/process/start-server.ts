import type { StartServer } from '../../services/mcp/link.ts';
import type { AgentSetting } from '../agent.ts';
import { describeCommand, startProcess, withStderr } from './start-process.ts';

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
    // MCP asks a server to exit once its input is closed.
    stop: () => running.close(),
  };
}
