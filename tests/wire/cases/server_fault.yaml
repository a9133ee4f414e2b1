# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: server-parse-500
  note: Ollama answers 500 because it could not parse the model's call.
  source: https://github.com/ollama/ollama/issues/12064
  server: ollama
  mode: cooperative
  say: What is the weather in Faro right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 500, error: 'error parsing tool call: raw=''{"city"]'', err=invalid character '']'' after object key'}
  steps:
  - [{name: get_weather, arguments: {city: Faro}}]

- id: server-error-in-stream
  note: Status 200 and some text, then an error line.
  source: https://github.com/ollama/ollama/issues/12380
  server: ollama
  mode: cooperative
  say: What is the weather in Bonn right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: One moment while I, stream_error: 'XML syntax error on line 3: unexpected EOF'}
  steps:
  - [{name: get_weather, arguments: {city: Bonn}}]
  never: [One moment]

- id: server-no-done
  note: The answer degenerates and the stream ends without done.
  server: ollama
  mode: cooperative
  say: What is the weather in Vigo right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: In Vigo it is is is is is is is is is is is is is is is is is is is is is is is is is is is is is is is is, no_done: true}
  steps:
  - [{name: get_weather, arguments: {city: Vigo}}]
  when: 1
  never: [is is]

- id: server-429
  note: Every request is refused until Retry-After has passed.
  server: openai
  mode: cooperative
  say: What is the weather in Gdansk right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 429, error: rate limit reached, retry_after: 0.05}
  steps:
  - [{name: get_weather, arguments: {city: Gdansk}}]

- id: server-503
  note: The queue is full, twice.
  server: ollama
  mode: cooperative
  say: What is the weather in Lund right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 503, error: 'server busy, please try again'}
  - {status: 503, error: 'server busy, please try again'}
  steps:
  - [{name: get_weather, arguments: {city: Lund}}]

- id: server-reset-after-write
  note: The connection is reset after a write, which must not run again.
  server: ollama
  mode: cooperative
  say: "Write the file done.txt with exactly this content:\nall clear"
  tools: [write_file, get_weather, send_email]
  faulty:
  - {reset: true}
  steps:
  - [{name: write_file, arguments: {path: done.txt, content: all clear}}]
  when: 1

- id: server-gateway-page
  note: A proxy sends its own error page.
  server: openai
  mode: cooperative
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 502, body: <html><head><title>502 Bad Gateway</title></head></html>}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]

- id: server-error-with-status-200
  note: A gateway puts the real status inside the body.
  server: openai
  mode: cooperative
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {body: '{"error": {"code": 503, "message": "No instances available"}}'}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]

- id: server-tool-use-failed
  note: The provider rejects the model's own call with a 400.
  server: openai
  mode: cooperative
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 400, error: Failed to call a function. Please adjust your prompt. See 'failed_generation' for more details.}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]

- id: server-parse-input
  note: llama-server cannot parse what the model wrote.
  server: openai
  mode: cooperative
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 500, error: 'Failed to parse input at pos 14: <tool_call>'}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]

- id: server-overloaded-in-stream
  note: An outage is reported after some text.
  server: openai
  mode: cooperative
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {text: One moment while I, stream_error: Overloaded}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]
  never: [One moment]

- id: server-runner-stopped
  note: Ollama's runner dies once.
  server: ollama
  mode: cooperative
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 500, error: 'model runner has unexpectedly stopped, this may be due to resource limitations'}
  steps:
  - [{name: get_weather, arguments: {city: Riga}}]
