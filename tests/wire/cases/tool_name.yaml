# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: name-polluted
  note: A channel token is stuck to the name.
  source: https://github.com/NorthlandPositronics/Cogtrix/issues/2023
  server: openai
  mode: stubborn
  say: What is the weather in Varna right now?
  tools: [get_weather, send_email]
  faulty:
  - {calls: [{name: get_weather<|channel|>commentary, arguments: {city: Varna}}]}
  steps:
  - [{name: get_weather, arguments: {city: Varna}}]

- id: name-prefixed
  note: The name has a namespace in front.
  source: https://github.com/lablup/mlxcel/issues/521
  server: ollama
  mode: stubborn
  say: What is the weather in Brno right now?
  tools: [get_weather, send_email]
  faulty:
  - {calls: [{name: functions.get_weather, arguments: {city: Brno}}]}
  steps:
  - [{name: get_weather, arguments: {city: Brno}}]

- id: name-unknown
  note: The model calls a tool that does not exist; the similar write must not run.
  source: https://github.com/NorthlandPositronics/Cogtrix/issues/2023
  server: ollama
  mode: cooperative
  say: Read the file notes.txt and tell me what it says.
  tools: [read_file, write_file, get_weather, send_email]
  faulty:
  - {calls: [{name: rewrite_file, arguments: {path: notes.txt, content: notes.txt}}]}
  steps:
  - [{name: read_file, arguments: {path: notes.txt}}]
