"""A streamed tool loop on LlamaIndex."""

from llama_index.core.agent.workflow import FunctionAgent
from llama_index.llms.openai import OpenAI


def find_order(number: str) -> str:
    """Find an order by its number."""
    return f"order {number} has shipped"


llm = OpenAI(model="gpt-4o", additional_kwargs={"stream_options": {"include_usage": True}})
agent = FunctionAgent(tools=[find_order], llm=llm, streaming=True)


async def run(input):
    return str(await agent.run(input))
