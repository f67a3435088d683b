# A shop's agent with no contracts yet. They come from traces.jsonl, a small hand-made export
# in OpenTelemetry's format. See docs/import.md.
#
#   agentspec import traces.jsonl --out contracts/imported.yaml
#   agentspec test                 calls the model with OPENAI_API_KEY, and records it
agent: openai

agentConfig:
  model: gpt-6-luna
  system: You help the customers of a tea shop. Look an order up before you speak of it or refund it.
  tools:
    - type: function
      function:
        name: find_order
        description: Finds an order by its number.
        parameters: { type: object, properties: { order: { type: string } }, required: [order] }
    - type: function
      function:
        name: refund
        description: Refunds an order in full.
        parameters: { type: object, properties: { order: { type: string } }, required: [order] }
  toolResults:
    find_order: { status: shipped, total: 18 }
    refund: { refunded: 18 }

defaults:
  gate: baseline

include: [contracts/*.yaml]
