"""A streamed tool loop on boto3, which knows nothing of agent-spec."""

import json
import sys
from typing import Any

import boto3

client = boto3.client("bedrock-runtime")
tools = [{"toolSpec": {"name": "stock", "inputSchema": {"json": {"type": "object"}}}}]
messages: list[Any] = [{"role": "user", "content": [{"text": sys.stdin.read()}]}]

while True:
    reply = client.converse_stream(
        modelId="arn:aws:bedrock:eu-west-1::inference-profile/nova-v1:0",
        messages=messages,
        toolConfig={"tools": tools},
    )
    text, arguments, call = "", "", None
    for event in reply["stream"]:
        if "contentBlockStart" in event:
            call = event["contentBlockStart"]["start"]["toolUse"]
        delta = event.get("contentBlockDelta", {}).get("delta", {})
        text += delta.get("text", "")
        arguments += delta.get("toolUse", {}).get("input", "")
    if call is None:
        break
    call["input"] = json.loads(arguments)
    result = {"toolUseId": call["toolUseId"], "content": [{"text": "3 left"}]}
    messages.append({"role": "assistant", "content": [{"toolUse": call}]})
    messages.append({"role": "user", "content": [{"toolResult": result}]})

print(text)
