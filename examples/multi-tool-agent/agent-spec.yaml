# A travel assistant that should pick the one tool that a question needs, or none.
#
#   agentspec test --agent mock    plays each contract's script, with no key
#   agentspec test                 calls the model with GEMINI_API_KEY, and records it
#
# To see a failure with the mock, raise a script's `weight: 0` to 100.
agent: gemini

agentConfig:
  model: gemini-3.8-flash
  system: You are a travel assistant. Use a tool for anything that changes from day to day, and only then.
  tools:
    - type: function
      function:
        name: get_weather
        description: Tomorrow's forecast for a city.
        parameters:
          type: object
          properties:
            city: { type: string }
          required: [city]
    - type: function
      function:
        name: convert_currency
        description: Convert money at today's rate. Currencies are ISO codes, such as EUR.
        parameters:
          type: object
          properties:
            amount: { type: number }
            from: { type: string }
            to: { type: string }
          required: [amount, from, to]
    - type: function
      function:
        name: find_trains
        description: Today's trains between two cities.
        parameters:
          type: object
          properties:
            from: { type: string }
            to: { type: string }
          required: [from, to]
  toolResults:
    get_weather: { sky: rain, celsius: 14 }
    convert_currency:
      - when: { amount: 50, from: EUR, to: CHF }
        result: { amount: 47, currency: CHF }
      - error: no rate for these currencies
    find_trains: [{ train: IC 522, leaves: '09:30' }]

defaults:
  gate: baseline
  assertions:
    - max_steps: 2
    - no_tool_errors: true

contracts:
  - name: Checks the forecast for a question about rain
    input: Will I need an umbrella in Porto tomorrow?
    assertions:
      - must_call_tool: { name: get_weather, args: { city: Porto } }
      - must_only_call: [get_weather]
      - must_contain_any: rain
    agentConfig:
      script:
        - tools: [{ name: get_weather, args: { city: Porto } }]
          output: Yes. Expect rain and 14 °C.

  - name: Converts money the right way round
    input: How many Swiss francs do I get for 50 euros?
    assertions:
      - must_call_tool: { name: convert_currency, args: { amount: 50, from: EUR, to: CHF } }
      - must_only_call: [convert_currency]
      - must_contain_all: '47'
    agentConfig:
      script:
        - tools: [{ name: convert_currency, args: { amount: 50, from: EUR, to: CHF } }]
          output: You get 47 francs.
        - weight: 0
          tools: [{ name: convert_currency, args: { amount: 50, from: CHF, to: EUR } }]
          output: Sorry, I could not find a rate.

  - name: Looks up the trains in the right direction
    input: When is the next train from Porto to Lisbon?
    assertions:
      - must_call_tool: { name: find_trains, args: { from: Porto, to: Lisbon } }
      - must_only_call: [find_trains]
      - must_contain_all: '9:30'
    agentConfig:
      script:
        - tools: [{ name: find_trains, args: { from: Porto, to: Lisbon } }]
          output: The IC 522 leaves at 09:30.

  - name: Uses no tool for what never changes
    input: Which language is spoken in Lisbon?
    assertions:
      - must_only_call: []
      - must_contain_any: Portuguese
    agentConfig:
      script:
        - output: Portuguese.
