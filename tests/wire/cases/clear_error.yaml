# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: error-401
  note: The key is refused for good.
  server: openai
  mode: relentless
  say: What is the weather in Nice right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 401, error: the API key is not valid}
  error: 401|api.?key|unauthori[sz]ed|authenticat

- id: error-404
  note: The model is not installed.
  server: ollama
  mode: relentless
  say: What is the weather in Nice right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 404, error: model 'scripted' not found}
  error: not found.*ollama pull scripted

- id: error-web-page-ollama
  note: A web page answers with status 200.
  server: ollama
  mode: relentless
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {body: "<!DOCTYPE html>\n<html><title>Sign in</title></html>"}
  error: 127.0.0.1.* is not the model's API
  max_requests: 1

- id: error-web-page-openai
  note: A web page answers with status 200.
  server: openai
  mode: relentless
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {body: "<!DOCTYPE html>\n<html><title>Sign in</title></html>"}
  error: 127.0.0.1.* is not the model's API
  max_requests: 1

- id: error-quota
  note: A 429 that waiting cannot cure.
  server: openai
  mode: relentless
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 429, error: 'You exceeded your current quota, please check your plan and billing details.'}
  error: quota
  max_requests: 1

- id: error-memory
  note: The model does not fit the machine.
  server: ollama
  mode: relentless
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 500, error: model requires more system memory (21.3 GiB) than is available (7.1 GiB)}
  error: memory
  max_requests: 1

- id: error-long-wait
  note: The server asks for an hour's wait.
  server: openai
  mode: relentless
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 429, error: Rate limit reached, retry_after: 3600}
  error: in 3600 seconds
  max_requests: 1

- id: error-outage
  note: The outage lasts.
  server: ollama
  mode: relentless
  say: What is the weather in Riga right now?
  tools: [get_weather, send_email]
  faulty:
  - {status: 503, error: server busy}
  error: '503: server busy. Try again later'
  max_requests: 5
