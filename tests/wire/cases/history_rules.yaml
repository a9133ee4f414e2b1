# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: history-no-user-after-tool
  note: Silence after the result, on a server that refuses a user turn straight after a tool turn.
  source: https://github.com/mistralai/mistral-vibe/issues/454
  server: openai
  mode: cooperative
  say: What is the weather in Metz right now?
  tools: [get_weather, send_email]
  faulty:
  - {}
  steps:
  - [{name: get_weather, arguments: {city: Metz}}]
  when: 1
  demands: [no user after tool]

- id: history-reasoning-back
  note: The server wants the reasoning of a call turn sent back with it.
  source: https://github.com/langchain-ai/langchain/issues/39370
  server: openai
  mode: stubborn
  say: What is the weather in Ulm right now?
  tools: [get_weather, send_email]
  faulty:
  - {thinking: One lookup will do., calls: [{name: get_weather, arguments: {city: Ulm}}]}
  steps:
  - [{name: get_weather, arguments: {city: Ulm}}]
  demands: [reasoning back]
