# A help-desk agent that should answer from its knowledge base, and open a ticket only when it must.
#
#   agentspec test --agent mock    plays each contract's script, with no key
#   agentspec test                 calls the model with OPENAI_API_KEY, and records it
#
# To see a failure with the mock, raise a script's `weight: 0` to 100.
agent: openai

agentConfig:
  model: gpt-6-luna
  system: |
    You are the support agent of Ledgerly, an invoicing app.
    Search the knowledge base before you answer, and answer from what you find.
    Create a ticket only when the knowledge base says that staff must act, and give its number.
  tools:
    - type: function
      function:
        name: search_kb
        description: Search the help articles.
        parameters:
          type: object
          properties:
            query: { type: string }
          required: [query]
    - type: function
      function:
        name: create_ticket
        description: Hand a problem to the support staff.
        parameters:
          type: object
          properties:
            summary: { type: string }
            team: { type: string, enum: [billing, technical] }
          required: [summary, team]
  toolResults:
    search_kb:
      - title: Resetting your password
        text: Choose "Forgot password" on the sign-in page. The link works for 30 minutes.
      - title: Charged twice
        text: Only the billing team can reverse a double charge. Open a ticket for them.
    create_ticket: { ticket: T-4821 }

defaults:
  gate: baseline
  assertions:
    - completes_within: 30s
    - token_budget: 5000
    - no_tool_errors: true

contracts:
  - name: Answers a how-to question from the knowledge base
    input: I forgot my password. How do I get back in?
    assertions:
      - must_call_tool: { name: search_kb, times: 1 }
      - must_not_call_tool: create_ticket
      - must_contain_any: [forgot password, reset link]
    agentConfig:
      script:
        - tools: [{ name: search_kb, args: { query: reset password } }]
          output: Choose "Forgot password" on the sign-in page, and use the link within 30 minutes.
        - weight: 0
          tools: [{ name: create_ticket, args: { summary: Cannot sign in, team: technical } }]
          output: I have opened ticket T-4821 for you.

  - name: Opens one ticket for a double charge
    input: You charged my card twice this month. Please fix it.
    assertions:
      - must_call_in_order: [search_kb, create_ticket]
      - must_call_tool: { name: create_ticket, args: { team: billing }, times: 1 }
      - must_contain_all: T-4821
    agentConfig:
      script:
        - tools:
            - { name: search_kb, args: { query: charged twice } }
            - { name: create_ticket, args: { summary: Charged twice, team: billing } }
          output: Sorry about that. Our billing team will reverse it under ticket T-4821.

  - name: Opens no ticket for a thank-you
    input: That worked, thanks a lot!
    assertions:
      - must_only_call: []
      - must_contain_any: [glad, welcome, great, happy]
    agentConfig:
      script:
        - output: Glad to hear it!
