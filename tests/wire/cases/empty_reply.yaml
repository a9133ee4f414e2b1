# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: empty-swallowed
  note: Tokens were generated, but neither text nor a call arrives.
  source: https://github.com/ollama/ollama/issues/17274
  server: ollama
  mode: cooperative
  say: What is the weather in Dijon right now?
  tools: [get_weather, send_email]
  faulty:
  - {}
  steps:
  - [{name: get_weather, arguments: {city: Dijon}}]

- id: empty-thinking-only
  note: Thinking uses the whole token budget.
  source: https://github.com/ollama/ollama/issues/15288
  server: ollama
  mode: cooperative
  say: What is the weather in Kiel right now?
  tools: [get_weather, send_email]
  faulty:
  - {thinking: The user wants a reading. First I should consider whether, finish: length}
  steps:
  - [{name: get_weather, arguments: {city: Kiel}}]
