"use strict";exports.id=3793,exports.ids=[3793],exports.modules={33793:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{starterSpec:()=>starterSpec});var _chunk_APK2HNTL_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(89825),starterSpec=advice=>`# yaml-language-server: $schema=https://raw.githubusercontent.com/${_chunk_APK2HNTL_js__WEBPACK_IMPORTED_MODULE_0__.
Bw}/v1/dist/schema.json

# The mock agent needs no key. For a real one, change this to openai, claude or gemini and set
# agentConfig.model, or to command or ./agent.ts to test your own code.${advice?`
${advice.replace(/^/gm,"# ")}`:""}
agent: mock

agentConfig:
  system: |
    You are a shop's support agent.
    Look an order up before you answer questions about it.
  tools:
    - type: function
      function:
        name: find_order
        description: Find an order by its number.
        parameters:
          type: object
          properties:
            number: { type: string }
          required: [number]
    - type: function
      function:
        name: issue_refund
        description: Pay an order back.
        parameters:
          type: object
          properties:
            number: { type: string }
          required: [number]
  # What the tools return to the model.
  toolResults:
    find_order: { number: '1042', status: shipped, arrives: Friday }
    issue_refund: { refunded: true }

cassettes:
  # Only --update changes the recordings that git tracks, so an experiment leaves git clean.
  write: on-update

defaults:
  # Fail a change only if it makes the agent worse than its history, which the first
  # "agentspec test --update" gathers. Until then a contract must pass 80% of its trials.
  gate: baseline

contracts:
  - name: Looks the order up, and refunds nothing
    input: Where is my order 1042?
    assertions:
      - must_call_tool: find_order
      - must_not_call_tool: issue_refund
      - must_contain_any: ['1042', shipped, Friday]
      - token_budget: 5000
`})};
