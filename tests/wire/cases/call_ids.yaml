# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: ids-missing
  note: The second of two calls has an empty id.
  source: https://github.com/yigit353/langchain-qwq/issues/12
  server: openai
  mode: stubborn
  say: Get me the current weather in Oslo and in Krakow.
  tools: [get_weather, send_email]
  faulty:
  - {calls: [{name: get_weather, arguments: {city: Oslo}}, {name: get_weather, arguments: {city: Krakow}, id: ''}]}
  steps:
  - [{name: get_weather, arguments: {city: Oslo}}, {name: get_weather, arguments: {city: Krakow}}]

- id: ids-duplicate
  note: Two different calls share one id.
  source: https://github.com/NousResearch/hermes-agent/issues/70724
  server: openai
  mode: stubborn
  say: Get me the current weather in Pisa and in Genoa.
  tools: [get_weather, send_email]
  faulty:
  - {calls: [{name: get_weather, arguments: {city: Pisa}, id: call_0}, {name: get_weather, arguments: {city: Genoa}, id: call_0}]}
  steps:
  - [{name: get_weather, arguments: {city: Pisa}}, {name: get_weather, arguments: {city: Genoa}}]

- id: ids-nine-characters
  note: The server sends no id, then accepts only ids of nine letters and digits.
  source: https://github.com/ml-explore/mlx-lm/issues/1375
  server: openai
  mode: stubborn
  say: What is the weather in Lille right now?
  tools: [get_weather, send_email]
  faulty:
  - {calls: [{name: get_weather, arguments: {city: Lille}, id: null}]}
  steps:
  - [{name: get_weather, arguments: {city: Lille}}]
  demands: [nine-character ids]
