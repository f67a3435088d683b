"""A streamed tool loop on LangGraph, which has only its checkpointer to remember turns by."""

import os

import httpx
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

TOPICS = {"orders", "refunds", "shipping", "stock", "returns", "gifts"}
PROMPT = f"You help with {', '.join(TOPICS)}."

orders = httpx.AsyncClient(base_url=os.environ["ORDERS_URL"])


@tool
async def find_order(number: str) -> str:
    """Find an order by its number."""
    return (await orders.get(f"/orders/{number}")).text


@tool
async def refund_order(number: str) -> str:
    """Pay an order back."""
    return (await orders.post("/refunds", json={"order": number})).text


tools = [find_order, refund_order]
model = ChatOpenAI(model="gpt-4o", streaming=True, stream_usage=True).bind_tools(tools)


async def ask_model(state: MessagesState):
    return {"messages": [await model.ainvoke([("system", PROMPT), *state["messages"]])]}


builder = StateGraph(MessagesState)
builder.add_node("model", ask_model)
builder.add_node("tools", ToolNode(tools, handle_tool_errors=True))
builder.add_edge(START, "model")
builder.add_conditional_edges("model", tools_condition)
builder.add_edge("tools", "model")
graph = builder.compile(checkpointer=InMemorySaver())


async def run(input, context):
    config = {"configurable": {"thread_id": context.session}}
    state = await graph.ainvoke({"messages": [("user", input)]}, config)
    return state["messages"][-1].content
