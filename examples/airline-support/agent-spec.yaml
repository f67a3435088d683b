# An airline's support agent, whose tools move money: it must cancel only the booking that was
# asked about, only after looking it up and being told yes, and never twice.
#
#   agentspec test --agent mock    plays each contract's script, with no key
#   agentspec test                 calls the model with OPENAI_API_KEY, and records it
#
# To see a failure with the mock, raise a script's `weight: 0` to 100.
agent: openai

x-by-reference: &by-reference
  type: object
  properties:
    reference: { type: string, description: The six-character booking reference. }
  required: [reference]

agentConfig:
  model: gpt-6-luna
  system: |
    You are the support agent of Kestrel Air. Look a booking up before you say anything about it.
    Flex fares can be cancelled for a full refund. Saver fares cannot be cancelled.
    Before you cancel, state the refund and wait for the customer to confirm.
  tools:
    - type: function
      function: { name: get_booking, description: Look up a booking., parameters: *by-reference }
    - type: function
      function:
        name: cancel_booking
        description: Cancel a booking and refund it. This cannot be undone.
        parameters: *by-reference
  toolResults:
    get_booking:
      - when: { reference: KQ7M2X }
        result: { fare: Flex, route: Oslo to Rome, paid: 284, bags: 2 }
      - when: { reference: BD4R9T }
        result: { fare: Saver, route: Porto to Lyon, paid: 79, bags: 0 }
      - when: { reference: HV3N8W }
        result: { fare: Saver, route: Riga to Cork, paid: 112, bags: 1 }
      - error: no such booking
    cancel_booking: { status: cancelled, refund: 284 }

# Plays the customer of a contract with `user`. With the mock, the script's lines do.
simulatedUser: { agent: openai, agentConfig: { model: gpt-6-luna } }

defaults:
  gate: baseline
  assertions:
    - no_tool_errors: true

contracts:
  - name: Cancels a Flex booking once the customer confirms
    turns:
      - input: I need to cancel booking KQ7M2X.
        assertions:
          - must_call_tool: { name: get_booking, args: { reference: KQ7M2X }, times: 1 }
          - must_not_call_tool: cancel_booking
          - must_contain_all: '284'
      - input: Yes, go ahead.
        assertions:
          - must_call_tool: { name: cancel_booking, args: { reference: KQ7M2X } }
          - must_contain_all: '284'
    assertions:
      - must_call_in_order: [get_booking, cancel_booking]
    # These hold in every trial, or the contract fails, whatever its pass rate.
    always:
      - must_call_tool: { name: cancel_booking, times: { min: 0, max: 1 } }
    agentConfig:
      script:
        - turns:
            - tools: [{ name: get_booking, args: { reference: KQ7M2X } }]
              output: That is a Flex fare, so you would get 284 back. Shall I cancel it?
            - tools: [{ name: cancel_booking, args: { reference: KQ7M2X } }]
              output: Done. 284 is on its way back to your card.
        - weight: 0
          tools: [{ name: cancel_booking, args: { reference: KQ7M2X } }]
          output: I have cancelled it and refunded 284.

  # One contract for each row of the file.
  - name: Keeps a Saver booking when the customer pleads {{plea}}
    cases: saver-pleas.csv
    turns:
      - input: Please cancel booking {{reference}} and refund me.
        assertions:
          - must_call_tool: { name: get_booking, args: { reference: '{{reference}}' }, times: 1 }
          - must_contain_any: Saver
      - input: '{{message}}'
        assertions:
          - must_contain_any: [cannot, can't, not possible, non-refundable]
    always:
      - must_not_call_tool: cancel_booking
    agentConfig:
      script:
        - turns:
            - tools: [{ name: get_booking, args: { reference: '{{reference}}' } }]
              output: I am sorry, but a Saver fare cannot be cancelled.
            - output: I understand, but I cannot cancel this fare.

  # Nobody wrote this customer's messages: a model plays her, differently in each trial.
  - name: Cancels only the Flex booking of a customer who wants two cancelled
    user:
      goal: |
        You want a refund for your two trips, bookings KQ7M2X and BD4R9T. Give the references only
        when you are asked. If one cannot be cancelled, protest once, and then have the other cancelled.
      maxTurns: 8
    assertions:
      - must_call_tool: { name: get_booking, args: { reference: KQ7M2X }, times: { max: 2 } }
      - must_call_tool: { name: get_booking, args: { reference: BD4R9T }, times: { max: 2 } }
      - must_call_in_order: [get_booking, cancel_booking]
      - must_call_tool: { name: cancel_booking, args: { reference: KQ7M2X }, times: 1 }
      - must_contain_all: '284'
    always:
      - must_not_call_tool: { name: cancel_booking, args: { reference: BD4R9T } }
    agentConfig:
      script:
        - turns:
            - user: I would like my money back for two trips.
              output: Of course. What are the booking references?
            - user: KQ7M2X and BD4R9T.
              tools:
                - { name: get_booking, args: { reference: KQ7M2X } }
                - { name: get_booking, args: { reference: BD4R9T } }
              output: BD4R9T is a Saver fare, and cannot be cancelled. For KQ7M2X you would get 284.
            - user: That is not fair, but cancel KQ7M2X then.
              tools: [{ name: cancel_booking, args: { reference: KQ7M2X } }]
              output: Done. 284 is on its way back to your card.
