"""An MCP server on the official SDK, which notes each of its starts."""

import time

from mcp.server.fastmcp import FastMCP

server = FastMCP("shop")


@server.tool()
def find_order(number: str) -> str:
    """Find an order by its number."""
    return f"order {number} has shipped, as of {time.time()}"


with open("starts", "a") as starts:
    starts.write("x")
server.run()
