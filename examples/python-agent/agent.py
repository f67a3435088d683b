"""A library's desk assistant: `answer` takes a question, and gives the answer.

It needs only the standard library, and knows nothing of agent-spec. Like the official SDKs it
reads OPENAI_BASE_URL, which is all that recording needs.
"""

import json
import os
import sys
import urllib.error
import urllib.request

MODEL = "gpt-6-luna"
MAX_STEPS = 6
INSTRUCTIONS = (
    "You are the desk assistant of a public library. Search the catalogue before you answer. "
    "Name the shelf of a book that is in. Place a hold only when the reader asks for one."
)

CATALOGUE = [
    {"id": "B-101", "title": "Middlemarch", "shelf": "F12", "copies_in": 2},
    {"id": "B-207", "title": "Moby-Dick", "shelf": "F31", "copies_in": 0},
]


def search_catalogue(title):
    return [book for book in CATALOGUE if title.lower() in book["title"].lower()]


def place_hold(book_id):
    if not any(book["id"] == book_id for book in CATALOGUE):
        return {"error": f"no book has the id {book_id}"}
    return {"hold": "H-5530", "book_id": book_id}


def declare(name, description, argument):
    parameters = {
        "type": "object",
        "properties": {argument: {"type": "string"}},
        "required": [argument],
    }
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


HANDLERS = {"search_catalogue": search_catalogue, "place_hold": place_hold}
TOOLS = [
    declare("search_catalogue", "Find books by a part of their title.", "title"),
    declare("place_hold", "Reserve the next copy of a book that comes back.", "book_id"),
]


def ask_model(messages):
    base_url = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1")
    # On Chat Completions, this model takes tools only with reasoning turned off.
    body = {"model": MODEL, "messages": messages, "tools": TOOLS, "reasoning_effort": "none"}
    request = urllib.request.Request(
        f"{base_url}/chat/completions",
        data=json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}",
            "Content-Type": "application/json",
        },
    )
    try:
        with urllib.request.urlopen(request, timeout=120) as response:
            return json.load(response)["choices"][0]["message"]
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"The model answered {error.code}: {error.read().decode()}") from error


def answer(question):
    messages = [
        {"role": "system", "content": INSTRUCTIONS},
        {"role": "user", "content": question},
    ]
    for _ in range(MAX_STEPS):
        message = ask_model(messages)
        if not message.get("tool_calls"):
            return message["content"]
        messages.append(message)
        for call in message["tool_calls"]:
            function = call["function"]
            result = HANDLERS[function["name"]](**json.loads(function["arguments"]))
            messages.append(
                {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}
            )
    raise RuntimeError(f"No answer after {MAX_STEPS} model calls.")


if __name__ == "__main__":
    print(answer(sys.stdin.read()))
