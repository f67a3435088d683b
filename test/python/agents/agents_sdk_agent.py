"""The OpenAI Agents SDK: a streamed handoff to an agent whose tools are an MCP server's."""

from agents import Agent, Runner
from agents.mcp import MCPServerStdio


async def run(input, context):
    params = {"command": context.services["shop"]}
    async with MCPServerStdio(params, client_session_timeout_seconds=60) as shop:
        orders = Agent(name="orders", model="gpt-4o", mcp_servers=[shop])
        triage = Agent(name="triage", model="gpt-4o", handoffs=[orders])
        result = Runner.run_streamed(triage, input)
        async for _ in result.stream_events():
            pass
        return result.final_output
