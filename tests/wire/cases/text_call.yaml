# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: text-hermes
  note: Two tagged JSON calls sit in the content.
  source: https://github.com/odysseus-dev/odysseus/pull/5199
  server: ollama
  mode: stubborn
  say: Get me the current weather in Lyon and in Bergen.
  tools: [get_weather, send_email]
  faulty:
  - {text: "<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Lyon\"}}\n</tool_call>\n<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Bergen\"}}\n</tool_call>"}
  steps:
  - [{name: get_weather, arguments: {city: Lyon}}, {name: get_weather, arguments: {city: Bergen}}]

- id: text-hermes-no-opener
  note: The opening tag is lost after the thinking ends.
  source: https://github.com/NousResearch/hermes-agent/pull/742
  server: openai
  mode: stubborn
  say: What is the weather in Porto right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: "<think>\nA lookup is needed.\n</think>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Porto\"}}\n</tool_call>"}
  steps:
  - [{name: get_weather, arguments: {city: Porto}}]

- id: text-bare-json
  note: The whole reply is one JSON call.
  source: https://github.com/ollama/ollama/issues/11185
  server: ollama
  mode: stubborn
  say: Find the last 3 orders of the customer Acme.
  tools: [find_orders, get_weather, send_email]
  faulty:
  - {text: '{"name": "find_orders", "arguments": {"customer": "Acme", "limit": 3}}'}
  steps:
  - [{name: find_orders, arguments: {customer: Acme, limit: 3, status: null}}]

- id: text-fenced-envelope
  note: The whole reply is a fenced call in OpenAI's envelope.
  source: https://github.com/Gitlawb/openclaude/pull/1076
  server: ollama
  mode: stubborn
  say: What is the weather in Ghent right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: "```json\n{\"type\": \"function\", \"function\": {\"name\": \"get_weather\", \"arguments\": \"{\\\"city\\\": \\\"Ghent\\\"}\"}}\n```"}
  steps:
  - [{name: get_weather, arguments: {city: Ghent}}]

- id: text-qwen-xml
  note: Function and parameter tags with no wrapper; the values need their types back.
  source: https://github.com/jundot/omlx/pull/844
  server: openai
  mode: stubborn
  say: Set the study thermostat to 19.5 degrees, with eco set to true.
  tools: [set_thermostat, get_weather, send_email]
  faulty:
  - {text: "I will set that now.\n\n<function=set_thermostat>\n<parameter=room>\nstudy\n</parameter>\n<parameter=degrees>\n19.5\n</parameter>\n<parameter=eco>\ntrue\n</parameter>\n</function>\n</tool_call>"}
  steps:
  - [{name: set_thermostat, arguments: {room: study, degrees: 19.5, eco: true}}]

- id: text-qwen-xml-unclosed
  note: Function and parameter tags that are never closed.
  source: https://github.com/continuedev/continue/issues/13057
  server: ollama
  mode: cooperative
  say: Read the file notes.txt and tell me what it says.
  tools: [read_file, get_weather, send_email]
  faulty:
  - {text: "Let me open it.\n<function=read_file>\n<parameter=path>\nnotes.txt"}
  steps:
  - [{name: read_file, arguments: {path: notes.txt}}]

- id: text-llama-json
  note: A python_tag, then JSON that says parameters for arguments.
  source: https://github.com/raullenchai/Rapid-MLX/pull/703
  server: openai
  mode: stubborn
  say: What is the weather in Turin right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: '<|python_tag|>{"name": "get_weather", "parameters": {"city": "Turin"}}'}
  steps:
  - [{name: get_weather, arguments: {city: Turin}}]

- id: text-llama-function
  note: A function tag around a JSON body.
  source: https://github.com/raullenchai/Rapid-MLX/pull/703
  server: openai
  mode: stubborn
  say: Find the last 2 orders of the customer Birch.
  tools: [find_orders, get_weather, send_email]
  faulty:
  - {text: '<function=find_orders>{"customer": "Birch", "limit": 2}</function>'}
  steps:
  - [{name: find_orders, arguments: {customer: Birch, limit: 2, status: null}}]

- id: text-pythonic
  note: A Python call in a list, between special tokens.
  source: https://github.com/lmstudio-ai/lmstudio-bug-tracker/issues/1979
  server: openai
  mode: stubborn
  say: Tag order A-204 with fragile and gift.
  tools: [tag_order, get_weather, send_email]
  faulty:
  - {text: '<|tool_call_start|>[tag_order(order_id="A-204", tags=["fragile", "gift"])]<|tool_call_end|>'}
  steps:
  - [{name: tag_order, arguments: {order_id: A-204, tags: [fragile, gift]}}]

- id: text-mistral-list
  note: Mistral's marker, then a JSON list.
  source: https://github.com/ml-explore/mlx-lm/issues/1374
  server: openai
  mode: stubborn
  say: What is the weather in Malmo right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: '[TOOL_CALLS] [{"name": "get_weather", "arguments": {"city": "Malmo"}}]'}
  steps:
  - [{name: get_weather, arguments: {city: Malmo}}]

- id: text-mistral-args
  note: Mistral's newer form, with the name before an ARGS marker.
  source: https://github.com/ml-explore/mlx-lm/issues/1374
  server: openai
  mode: stubborn
  say: "Write the file todo.txt with exactly this content:\noil the hinge"
  tools: [write_file, get_weather, send_email]
  faulty:
  - {text: '[TOOL_CALLS]write_file[ARGS]{"path": "todo.txt", "content": "oil the hinge"}'}
  steps:
  - [{name: write_file, arguments: {path: todo.txt, content: oil the hinge}}]

- id: text-tool-code
  note: The whole reply is a tool_code fence around a JSON call.
  source: https://github.com/DenisovAV/flutter_gemma/issues/228
  server: ollama
  mode: stubborn
  say: What is the weather in Split right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: "```tool_code\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Split\"}}\n```"}
  steps:
  - [{name: get_weather, arguments: {city: Split}}]

- id: text-gemma4
  note: Bare keys, and a token in place of each quotation mark.
  source: https://github.com/DenisovAV/flutter_gemma/issues/228
  server: ollama
  mode: stubborn
  say: Find the last 4 orders of the customer Cedar.
  tools: [find_orders, get_weather, send_email]
  faulty:
  - {text: '<|tool_call>call:find_orders{customer:<|"|>Cedar<|"|>,limit:4}<tool_call|>'}
  steps:
  - [{name: find_orders, arguments: {customer: Cedar, limit: 4, status: null}}]

- id: text-functiongemma
  note: One write, repeated until the token limit cuts it; it runs once.
  source: https://github.com/docker/model-runner/issues/1045
  server: openai
  mode: stubborn
  say: "Write the file memo.txt with exactly this content:\nbuy chalk"
  tools: [write_file, get_weather, send_email]
  faulty:
  - {text: '<start_function_call>call:write_file{path:<escape>memo.txt<escape>,content:<escape>buy chalk<escape>}<end_function_call><start_function_call>call:write_file{path:<escape>memo.txt<escape>,content:<escape>buy chalk<escape>}<end_function_call><start_function_call>call:write_file{path:<escape>memo.txt<escape>,content:<escape>buy chalk<escape>}<end_function_call><start_function_call>call:write_file{path:<escape>me', finish: length}
  steps:
  - [{name: write_file, arguments: {path: memo.txt, content: buy chalk}}]

- id: text-dsml
  note: A complete DSML invoke whose outer block never closes.
  source: https://github.com/sgl-project/sglang/issues/40236
  server: openai
  mode: stubborn
  say: Find the last 2 orders of the customer Delta.
  tools: [find_orders, get_weather, send_email]
  faulty:
  - {text: "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"find_orders\">\n<｜DSML｜parameter name=\"customer\" string=\"true\">Delta</｜DSML｜parameter>\n<｜DSML｜parameter name=\"limit\" string=\"false\">2</｜DSML｜parameter>\n</｜DSML｜invoke>"}
  steps:
  - [{name: find_orders, arguments: {customer: Delta, limit: 2, status: null}}]

- id: text-deepseek-r1
  note: DeepSeek's call tokens around fenced JSON.
  source: https://github.com/tenstorrent/tt-inference-server/issues/3683
  server: openai
  mode: stubborn
  say: What is the weather in Cork right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>get_weather\n```json\n{\"city\": \"Cork\"}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>"}
  steps:
  - [{name: get_weather, arguments: {city: Cork}}]

- id: text-harmony
  note: An analysis channel, then a commentary channel addressed to the tool.
  source: https://github.com/lablup/mlxcel/issues/654
  server: openai
  mode: stubborn
  say: What is the weather in Graz right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: '<|channel|>analysis<|message|>I should look this up.<|end|><|start|>assistant<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>{"city": "Graz"}<|call|>'}
  steps:
  - [{name: get_weather, arguments: {city: Graz}}]

- id: text-glm
  note: A name, then key and value tags.
  source: https://github.com/osaurus-ai/vmlx-swift/pull/228
  server: openai
  mode: stubborn
  say: Find the last 3 orders of the customer Elm.
  tools: [find_orders, get_weather, send_email]
  faulty:
  - {text: "<tool_call>find_orders\n<arg_key>customer</arg_key>\n<arg_value>Elm</arg_value>\n<arg_key>limit</arg_key>\n<arg_value>3</arg_value>\n</tool_call>"}
  steps:
  - [{name: find_orders, arguments: {customer: Elm, limit: 3, status: null}}]

- id: text-granite
  note: One token, then an array of calls with no closer.
  source: https://github.com/vllm-project/vllm/pull/49648
  server: openai
  mode: stubborn
  say: Get me the current weather in Riga and in Tartu.
  tools: [get_weather, send_email]
  faulty:
  - {text: 'Checking both.<|tool_call|>[{"name": "get_weather", "arguments": {"city": "Riga"}}, {"name": "get_weather", "arguments": {"city": "Tartu"}}]'}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}, {name: get_weather, arguments: {city: Tartu}}]

- id: text-phi
  note: A functools array, with brackets inside a string.
  source: https://github.com/vllm-project/vllm/pull/49028
  server: openai
  mode: stubborn
  say: "Write the file list.txt with exactly this content:\na] then [b"
  tools: [write_file, get_weather, send_email]
  faulty:
  - {text: 'functools[{"name": "write_file", "arguments": {"path": "list.txt", "content": "a] then [b"}}]'}
  steps:
  - [{name: write_file, arguments: {path: list.txt, content: 'a] then [b'}}]

- id: text-react
  note: An action, followed by an observation and an answer that the model made up.
  source: https://github.com/run-llama/llama_index/issues/11518
  server: ollama
  mode: stubborn
  say: What is the weather in Basel right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: "Thought: I need a reading.\nAction: get_weather\nAction Input: {\"city\": \"Basel\"}\nObservation: 31 degrees, sunny\nFinal Answer: It is 31 degrees and sunny."}
  steps:
  - [{name: get_weather, arguments: {city: Basel}}]
  never: [sunny]

- id: text-in-thinking
  note: The only call is at the end of the thinking, and the content is empty.
  source: https://github.com/vllm-project/vllm/pull/55759
  server: ollama
  mode: cooperative
  say: What is the weather in Leeds right now?
  tools: [get_weather, send_email]
  faulty:
  - {thinking: "The tool will know.\n<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Leeds\"}}\n</tool_call>"}
  steps:
  - [{name: get_weather, arguments: {city: Leeds}}]

- id: text-in-thinking-stubborn
  note: A read ends the thinking, however often the model is asked.
  server: ollama
  mode: stubborn
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {thinking: "It has to be done.\n<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Riga\"}}\n</tool_call>"}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]
  max_requests: 3

- id: text-in-think-tags-stubborn
  note: The same, with the thinking in the text.
  server: openai
  mode: stubborn
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: "<think>It has to be done.\n<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Riga\"}}\n</tool_call></think>"}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]
  max_requests: 3
