"""A streamed tool loop on LiteLLM."""

import json

import litellm

PARAMETERS = {"type": "object", "properties": {"number": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "find_order", "parameters": PARAMETERS}}]


def run(input):
    messages = [{"role": "user", "content": input}]
    while True:
        chunks = litellm.completion(
            "openai/gpt-4o",
            messages,
            tools=TOOLS,
            stream=True,
            stream_options={"include_usage": True},
        )
        message = litellm.stream_chunk_builder(list(chunks)).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            result = f"order {json.loads(call.function.arguments)['number']} has shipped"
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
