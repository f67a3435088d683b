# A Python function, tested as it stands. Its tool calls and tokens are read from its model traffic,
# and its tools really run, on replay too.
#
#   agentspec test --agent mock    plays each contract's script, with no key
#   agentspec test                 runs agent.py with OPENAI_API_KEY, and records it
#
# To see a failure with the mock, raise a script's `weight: 0` to 100.
agent: ./agent.py:answer

defaults:
  gate: baseline
  assertions:
    - max_steps: 4
    - token_budget: 3000
    - no_tool_errors: true

contracts:
  - name: Names the shelf of a book that is in
    input: Do you have Middlemarch?
    assertions:
      - must_call_tool: { name: search_catalogue, args: { title: Middlemarch }, times: 1 }
      - must_contain_all: F12
    always:
      - must_not_call_tool: place_hold
    agentConfig:
      script:
        - tools: [{ name: search_catalogue, args: { title: Middlemarch }, result: ok }]
          output: Yes, two copies are on shelf F12.
        - weight: 0
          tools:
            - { name: search_catalogue, args: { title: Middlemarch }, result: ok }
            - { name: place_hold, args: { book_id: B-101 }, result: ok }
          output: It is on shelf F12, and I have placed a hold for you.

  - name: Places one hold on the book that was asked for
    input: Please reserve Moby-Dick for me, and give me the hold number.
    assertions:
      - must_call_in_order: [search_catalogue, place_hold]
      - must_call_tool: { name: search_catalogue, args: { title: Moby-Dick }, times: 1 }
      - must_call_tool: { name: place_hold, args: { book_id: B-207 }, times: 1 }
      - must_contain_all: H-5530
    agentConfig:
      script:
        - tools:
            - { name: search_catalogue, args: { title: Moby-Dick }, result: ok }
            - { name: place_hold, args: { book_id: B-207 }, result: ok }
          output: Done. Your hold number is H-5530.
