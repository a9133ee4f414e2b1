# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: args-stringified-list
  note: A list arrives as a string of JSON.
  source: https://github.com/earendil-works/pi/issues/9931
  server: openai
  mode: stubborn
  say: Tag order A-311 with urgent and export.
  tools: [tag_order, get_weather, send_email]
  faulty:
  - {calls: [{name: tag_order, arguments: {order_id: A-311, tags: '["urgent", "export"]'}}]}
  steps:
  - [{name: tag_order, arguments: {order_id: A-311, tags: [urgent, export]}}]

- id: args-string-on-ollama
  note: Ollama's arguments object arrives as a string.
  source: https://www.gitmemories.com/ollama/ollama-python/issues/484
  server: ollama
  mode: stubborn
  say: What is the weather in Nantes right now?
  tools: [get_weather, send_email]
  faulty:
  - {calls: [{name: get_weather, arguments: '{"city": "Nantes"}'}]}
  steps:
  - [{name: get_weather, arguments: {city: Nantes}}]

- id: args-wrapped
  note: The arguments hold a second copy of the whole call.
  source: https://github.com/ollama/ollama/pull/17486
  server: ollama
  mode: stubborn
  say: What is the weather in Bilbao right now?
  tools: [get_weather, send_email]
  faulty:
  - {calls: [{name: get_weather, arguments: {name: get_weather, arguments: {city: Bilbao}}}]}
  steps:
  - [{name: get_weather, arguments: {city: Bilbao}}]

- id: args-schema-echoed
  note: The values sit under properties, as in the schema.
  source: https://github.com/timtoole02/Camelid/pull/703
  server: ollama
  mode: stubborn
  say: Find the last 2 orders of the customer Fir.
  tools: [find_orders, get_weather, send_email]
  faulty:
  - {calls: [{name: find_orders, arguments: {type: object, properties: {customer: Fir, limit: 2}, required: [customer]}}]}
  steps:
  - [{name: find_orders, arguments: {customer: Fir, limit: 2, status: null}}]

- id: args-null-word
  note: An optional filter is the word null.
  source: https://github.com/usestrix/strix/pull/1164
  server: ollama
  mode: stubborn
  say: Find the last 3 orders of the customer Gorse.
  tools: [find_orders, get_weather, send_email]
  faulty:
  - {calls: [{name: find_orders, arguments: {customer: Gorse, limit: 3, status: 'null'}}]}
  steps:
  - [{name: find_orders, arguments: {customer: Gorse, limit: 3, status: null}}]

- id: args-null-for-none
  note: A tool without parameters gets the text null.
  source: https://github.com/vllm-project/vllm/pull/43861
  server: openai
  mode: stubborn
  say: What is the hostname of this machine? Look it up.
  tools: [get_hostname, get_weather, send_email]
  faulty:
  - {calls: [{name: get_hostname, arguments: 'null'}]}
  steps:
  - [{name: get_hostname, arguments: {}}]

- id: args-single-quotes
  note: The arguments are a Python dict.
  source: https://github.com/langchain-ai/langchain/issues/33504
  server: openai
  mode: stubborn
  say: Set the hall thermostat to 18.5 degrees, with eco set to true.
  tools: [set_thermostat, get_weather, send_email]
  faulty:
  - {calls: [{name: set_thermostat, arguments: '{''room'': ''hall'', ''degrees'': 18.5, ''eco'': True}'}]}
  steps:
  - [{name: set_thermostat, arguments: {room: hall, degrees: 18.5, eco: true}}]

- id: args-trailing-commas
  note: Commas trail in the list and in the object.
  source: https://github.com/langchain-ai/langchain/issues/33504
  server: openai
  mode: stubborn
  say: Tag order A-418 with bulk and late.
  tools: [tag_order, get_weather, send_email]
  faulty:
  - {calls: [{name: tag_order, arguments: '{"order_id": "A-418", "tags": ["bulk", "late",],}'}]}
  steps:
  - [{name: tag_order, arguments: {order_id: A-418, tags: [bulk, late]}}]

- id: args-json-stays-text
  note: JSON given to a text parameter is written byte for byte.
  source: https://github.com/langchain-ai/langchain/pull/30154
  server: ollama
  mode: stubborn
  say: "Write the file config.json with exactly this content:\n{\"rate\": 1.10,  \"debug\":false}"
  tools: [write_file, get_weather, send_email]
  faulty:
  - {calls: [{name: write_file, arguments: {path: config.json, content: '{"rate": 1.10,  "debug":false}'}}]}
  steps:
  - [{name: write_file, arguments: {path: config.json, content: '{"rate": 1.10,  "debug":false}'}}]

- id: args-leading-zeros
  note: An id made of digits keeps its zeros, even in a dialect without quotes.
  source: https://github.com/langchain-ai/langchain/issues/30145
  server: ollama
  mode: stubborn
  say: Tag order 007 with vip.
  tools: [tag_order, get_weather, send_email]
  faulty:
  - {text: "<tool_call>\n<function=tag_order>\n<parameter=order_id>\n007\n</parameter>\n<parameter=tags>\n[\"vip\"]\n</parameter>\n</function>\n</tool_call>"}
  steps:
  - [{name: tag_order, arguments: {order_id: '007', tags: [vip]}}]
