import type { ServiceCall } from '../../types/exchange.ts';

/** A call with this method has the tool's name as its path, and the arguments as its body. */
export const TOOL_CALL = 'tools/call';
/** Ours: the client gives what the server asked for in the middle of a call. */
export const CONTINUE = 'mcp/continue';
/** The content type of what an MCP server sent, as opposed to a stand-in. */
export const MCP_ANSWER = 'application/mcp+json';

/** The path of a call over HTTP starts with a slash. */
export function isMcpCall({ path }: Pick<ServiceCall, 'path'>): boolean {
  return !path.startsWith('/');
}
