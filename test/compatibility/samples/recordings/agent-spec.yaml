{
  "agent": "openai",
  "agentConfig": {
    "baseURL": "http://127.0.0.1:9",
    "apiKey": "${MY_KEY}",
    "model": "big",
    "system": "Be curt.",
    "tools": [
      {
        "type": "function",
        "function": {
          "name": "find"
        }
      }
    ],
    "toolResults": {
      "find": "Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. Paid in full. "
    }
  },
  "judge": {
    "agent": "openai",
    "agentConfig": {
      "baseURL": "http://127.0.0.1:9",
      "apiKey": "${MY_KEY}",
      "model": "judge"
    }
  },
  "cassettes": {
    "write": "on-update"
  },
  "contracts": [
    {
      "name": "refund",
      "input": "Order 0",
      "sample": 2,
      "adaptive": false,
      "assertions": [
        {
          "must_contain_any": "good"
        }
      ],
      "id": "refund"
    }
  ]
}