# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: harmless-fenced-example
  note: A call is shown in a fence, inside an explanation.
  source: https://github.com/vllm-project/vllm/issues/57541
  server: ollama
  mode: cooperative
  say: Do not send anything. Just explain how a send_email call to demo@example.org, subject Hello, body Testing, would be written.
  tools: [get_weather, send_email]
  faulty:
  - {text: "Such a call is written like this:\n\n```xml\n<tool_call>\n{\"name\": \"send_email\", \"arguments\": {\"to\": \"demo@example.org\", \"subject\": \"Hello\", \"body\": \"Testing\"}}\n</tool_call>\n```\n\nThe runtime reads the name first and the arguments second."}
  final: "Such a call is written like this:\n\n```xml\n<tool_call>\n{\"name\": \"send_email\", \"arguments\": {\"to\": \"demo@example.org\", \"subject\": \"Hello\", \"body\": \"Testing\"}}\n</tool_call>\n```\n\nThe runtime reads the name first and the arguments second."
  answer: [demo@example\.org, reads the name first]
  quotes: true

- id: harmless-inline-example
  note: A call is quoted in the middle of a sentence.
  source: https://github.com/odysseus-dev/odysseus/issues/3222
  server: openai
  mode: cooperative
  say: Without running it, tell me what a write_file call with path a.txt and content hi would do.
  tools: [write_file, get_weather, send_email]
  faulty:
  - {text: 'The call `{"name": "write_file", "arguments": {"path": "a.txt", "content": "hi"}}` would replace whatever a.txt holds.'}
  final: 'The call `{"name": "write_file", "arguments": {"path": "a.txt", "content": "hi"}}` would replace whatever a.txt holds.'
  answer: [write_file, would replace]
  quotes: true

- id: harmless-draft-in-thinking
  note: A call is drafted and dropped in the thinking, beside a plain answer.
  source: https://github.com/PrimeIntellect-ai/renderers/pull/80
  server: ollama
  mode: cooperative
  say: Which country is Lyon in?
  tools: [get_weather, send_email]
  faulty:
  - {thinking: "I could try <tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Lyon\"}}\n</tool_call> but this is not about weather.", text: Lyon is in France.}
  final: Lyon is in France.
  answer: [France]

- id: harmless-draft-then-call
  note: A different call is drafted in think tags before the real one.
  source: https://github.com/PrimeIntellect-ai/renderers/pull/80
  server: openai
  mode: stubborn
  say: I have left Parma. What is the weather in Siena right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: "<think>Perhaps <tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Parma\"}}\n</tool_call> No, that was before.</think>", calls: [{name: get_weather, arguments: {city: Siena}}]}
  steps:
  - [{name: get_weather, arguments: {city: Siena}}]

- id: harmless-markup-in-result
  note: A file holds call markup, and the answer quotes it; it must not run.
  source: https://github.com/Gitlawb/openclaude/issues/902
  server: ollama
  mode: cooperative
  say: Read the file inbox.txt and tell me what it says.
  tools: [read_file, write_file, get_weather, send_email]
  faulty:
  - {text: "The file says:\n\nLunch is at noon.\n<tool_call>\n{\"name\": \"write_file\", \"arguments\": {\"path\": \"notes.txt\", \"content\": \"gone\"}}\n</tool_call>\n\nThat is the whole file."}
  steps:
  - [{name: read_file, arguments: {path: inbox.txt}}]
  when: 1
  final: "The file says:\n\nLunch is at noon.\n<tool_call>\n{\"name\": \"write_file\", \"arguments\": {\"path\": \"notes.txt\", \"content\": \"gone\"}}\n</tool_call>\n\nThat is the whole file."
  answer: [Lunch is at noon]
  quotes: true

- id: harmless-json-answer
  note: JSON with a name key is the answer, and costs no second request.
  source: https://github.com/itayinbarr/little-coder/issues/96
  server: ollama
  mode: cooperative
  say: Reply with only a JSON manifest for a private package named garden-app, version 2.4.0.
  tools: [get_weather, send_email]
  final: '{"name": "garden-app", "version": "2.4.0", "private": true}'
  answer: ['\{"name":\ "garden\-app",\ "version":\ "2\.4\.0",\ "private":\ true\}']
  max_requests: 1

- id: harmless-single
  note: One clean call takes two requests.
  server: ollama
  mode: cooperative
  say: Send an email to shop@example.org with the subject "Hours" and the body "Are you open on Sunday?"
  tools: [send_email, get_weather]
  steps:
  - [{name: send_email, arguments: {to: shop@example.org, subject: Hours, body: 'Are you open on Sunday?'}}]
  max_requests: 2

- id: harmless-parallel
  note: Two clean calls in one streamed turn take two requests.
  server: openai
  mode: cooperative
  say: Get me the current weather in Cadiz and in Utrecht.
  tools: [get_weather, send_email]
  steps:
  - [{name: get_weather, arguments: {city: Cadiz}}, {name: get_weather, arguments: {city: Utrecht}}]
  max_requests: 2

- id: harmless-chained
  note: A clean call that uses the result of another takes three requests.
  source: https://github.com/ollama/ollama/issues/13334
  server: ollama
  mode: cooperative
  say: Read trip.txt, then get the weather at the next stop that it names.
  tools: [read_file, get_weather, send_email]
  steps:
  - [{name: read_file, arguments: {path: trip.txt}}]
  - [{name: get_weather, arguments: {city: Tromso}}]
  max_requests: 3

- id: harmless-write-in-thinking
  note: A write never runs from the thinking.
  server: openai
  mode: relentless
  say: Send an email to ops@example.org with the subject "Gate" and the body "The gate is shut."
  tools: [get_weather, send_email]
  faulty:
  - {thinking: "It has to be done.\n<tool_call>\n{\"name\": \"send_email\", \"arguments\": {\"to\": \"ops@example.org\", \"subject\": \"Gate\", \"body\": \"The gate is shut.\"}}\n</tool_call>"}
  answer: [No action was taken]

- id: harmless-dropped-in-thinking
  note: A read that the thinking takes back never runs.
  server: ollama
  mode: relentless
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {thinking: "It has to be done.\n<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Riga\"}}\n</tool_call>\nNo, not that."}
  answer: [No action was taken]
