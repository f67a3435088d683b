agent: openai
agentConfig: { model: test-model, system: Be helpful. }
defaults:
  gate: baseline
  history: 5
  assertions:
    - must_contain_any: done
contracts:
  - { name: Refunds, id: refund, input: refund }
  - { name: Issues a voucher, id: voucher, input: voucher }
