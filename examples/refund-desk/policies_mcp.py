"""The shop's policies, as an MCP server over stdio."""

import json
import sys
from datetime import datetime

POLICIES = {
    "refunds": "Refund the whole total of an order that arrived broken. Never refund more.",
    "shipping": "An order that has shipped arrives within three working days.",
}
READ_POLICY = {
    "name": "read_policy",
    "description": "Read the shop's policy on a topic.",
    "inputSchema": {
        "type": "object",
        "properties": {"topic": {"type": "string", "enum": list(POLICIES)}},
        "required": ["topic"],
    },
    "annotations": {"readOnlyHint": True},
}


def reply_to(method, params):
    if method == "initialize":
        server = {"name": "policies", "version": "1"}
        about = {
            "protocolVersion": "2025-11-25",
            "capabilities": {"tools": {}},
            "serverInfo": server,
        }
        return {"result": about}
    if method == "tools/list":
        return {"result": {"tools": [READ_POLICY]}}
    if method == "tools/call":
        policy = POLICIES.get(params["arguments"].get("topic"))
        text = f"{policy} (Read at {datetime.now().isoformat()}.)" if policy else "No such topic."
        return {"result": {"content": [{"type": "text", "text": text}], "isError": not policy}}
    return {"error": {"code": -32601, "message": f"No method {method}."}}


for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        reply = reply_to(message["method"], message.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
