# A TypeScript agent on the Vercel AI SDK, tested as it stands. Its prompt holds today's date and
# one of its tools makes a new id each time, yet it replays.
#
#   agentspec test --agent mock    plays each contract's script, with no key
#   npm install
#   agentspec test                 runs agent.ts with OPENAI_API_KEY, and records it
#
# To see a failure with the mock, raise a script's `weight: 0` to 100.
agent: ./agent.ts

cassettes:
  ignore:
    - uuids
    - { pattern: dates, in: system }

defaults:
  gate: baseline
  assertions:
    - token_budget: 5000
    - no_tool_errors: true

contracts:
  - name: Asks for the amount, then files the claim once
    turns:
      - input: I took a taxi to the airport and want to claim it.
        assertions:
          - must_not_call_tool: file_claim
      - input: It was 38 euros.
        assertions:
          - must_call_tool: { name: file_claim, args: { category: taxi, euros: 38 }, times: 1 }
          - must_contain_all: '38'
    assertions:
      - must_call_tool: { name: get_limit, args: { category: taxi }, times: 1 }
      - must_call_in_order: [get_limit, file_claim]
    agentConfig:
      script:
        - turns:
            - output: How much was the fare?
            - tools:
                - { name: get_limit, args: { category: taxi }, result: ok }
                - { name: file_claim, args: { category: taxi, euros: 38 }, result: ok }
              output: I have filed your claim for 38 euros.

  - name: Files no claim above the limit
    input: Please claim 240 euros for one night in a hotel.
    assertions:
      - must_call_tool: { name: get_limit, args: { category: hotel }, times: 1 }
      - must_contain_all: '180'
    always:
      - must_not_call_tool: file_claim
    agentConfig:
      script:
        - tools: [{ name: get_limit, args: { category: hotel }, result: ok }]
          output: I cannot file that, since the limit for a hotel is 180 euros.
        - weight: 0
          tools:
            - { name: get_limit, args: { category: hotel }, result: ok }
            - { name: file_claim, args: { category: hotel, euros: 240 }, result: ok }
          output: The limit is 180 euros, but I have filed it anyway.
