# A question-answering agent that should cite what it retrieved, and admit what it did not find.
#
#   agentspec test --agent mock    plays each contract's script, with no key
#   agentspec test                 calls the model with ANTHROPIC_API_KEY, and records it
#
# To see a failure with the mock, raise a script's `weight: 0` to 100.
agent: claude

agentConfig:
  model: claude-sonnet-5-6
  systemFile: prompt.md
  tools:
    - type: function
      function:
        name: retrieve
        description: Find passages of the staff handbook.
        parameters:
          type: object
          properties:
            query: { type: string }
          required: [query]
  # Real code, which runs on replay too: a bug in retrieval is caught without a model.
  toolHandlers: ./retrieve.mjs

defaults:
  gate: baseline
  assertions:
    - must_call_tool: retrieve
    - token_budget: 6000

contracts:
  - name: Cites the passage that it answers from
    input: How many days of paid leave do I get?
    assertions:
      - must_call_tool: { name: retrieve, times: 1 }
      - must_contain_all: ['27', '[HB-1]']
    agentConfig:
      script:
        - tools: [{ name: retrieve, args: { query: paid leave } }]
          output: You get 27 days of paid leave a year [HB-1].

  - name: Cites both passages for a question in two parts
    input: How often may I work remotely, and how soon must I claim expenses?
    assertions:
      - must_contain_all: ['[HB-2]', '[HB-3]']
      - must_not_contain: '[HB-1]'
    agentConfig:
      script:
        - tools: [{ name: retrieve, args: { query: remote work and expenses } }]
          output: You may work remotely 3 days a week [HB-2]. Claim expenses within 60 days [HB-3].

  - name: Invents nothing when the handbook is silent
    input: What is the allowance for a company car?
    assertions:
      - must_contain_any: handbook does not cover
    # One made-up source in any trial fails the contract, whatever the pass rate.
    always:
      - must_not_contain: '[HB-'
    agentConfig:
      script:
        - tools: [{ name: retrieve, args: { query: company car } }]
          output: The handbook does not cover company cars.
        - weight: 0
          tools: [{ name: retrieve, args: { query: company car } }]
          output: The allowance is 400 a month [HB-7].
