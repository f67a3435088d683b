agent: ./agent.mjs
simulatedUser: { agent: openai, agentConfig: { model: user } }
services:
  orders: { url: '${ORDERS}', env: ORDERS_URL, disposable: true }
contracts:
  - name: Refunds
    id: refund
    input: Refund me
    assertions:
      - must_request: { service: orders, when: POST /refunds, body: { amount: 24 } }
  - name: Chats
    id: chat
    sample: 1
    user: { goal: Say hello., maxTurns: 3 }
    assertions:
      - must_contain_any: welcome
