# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: cut-length
  note: Streamed arguments stop inside a string at the token limit.
  source: https://github.com/langchain-ai/langchain/issues/39275
  server: openai
  mode: cooperative
  say: "Write the file plan.txt with exactly this content:\nPaint the gate, then mend the fence."
  tools: [write_file, get_weather, send_email]
  faulty:
  - {calls: [{name: write_file, arguments: '{"path": "plan.txt", "content": "Paint the gate'}], finish: length}
  steps:
  - [{name: write_file, arguments: {path: plan.txt, content: 'Paint the gate, then mend the fence.'}}]

- id: cut-claims-finished
  note: The arguments stop inside a list, yet the finish reason says tool_calls.
  source: https://github.com/earendil-works/pi/issues/8501
  server: openai
  mode: cooperative
  say: Tag order A-520 with paid and packed.
  tools: [tag_order, get_weather, send_email]
  faulty:
  - {calls: [{name: tag_order, arguments: '{"order_id": "A-520", "tags": ["paid"'}]}
  steps:
  - [{name: tag_order, arguments: {order_id: A-520, tags: [paid, packed]}}]

- id: cut-text-call
  note: A call written as text stops inside the body of an email.
  server: ollama
  mode: cooperative
  say: Send an email to team@example.org with the subject "Move" and the body "We leave on Monday unless it rains."
  tools: [send_email, get_weather]
  faulty:
  - {text: "<tool_call>\n{\"name\": \"send_email\", \"arguments\": {\"to\": \"team@example.org\", \"subject\": \"Move\", \"body\": \"We leave on Monday", finish: length}
  steps:
  - [{name: send_email, arguments: {to: team@example.org, subject: Move, body: We leave on Monday unless it rains.}}]

- id: cut-long-answer
  note: The answer reaches the length limit every time.
  server: ollama
  mode: relentless
  say: Tell me about Riga.
  tools: [get_weather, send_email]
  faulty:
  - {text: Riga lies on the Daugava. It is the capital of Latvia. Its old town is kno, finish: length}
  answer: ['^Riga lies on the Daugava. It is the capital of Latvia.\s\[…\]$']
  max_requests: 2

- id: cut-answer-once
  note: The second try is short enough.
  server: openai
  mode: cooperative
  say: Tell me about Riga.
  tools: [get_weather, send_email]
  faulty:
  - {text: Riga lies on the Daugava. It is the capital of Latvia. Its old town is kno, finish: length}
  final: Riga lies on the Daugava. Its old town is famous.
  answer: [famous.$]
  never: [Daugava.*Daugava, kno]
