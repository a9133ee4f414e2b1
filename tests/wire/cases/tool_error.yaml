# Model-written. A `source` is the public bug report that a case is shaped after; ../script.py describes the rest.

- id: tool-raises
  note: The tool raises; the model is told, and so is the user.
  server: ollama
  mode: cooperative
  say: Read the file missing.txt and tell me what it says.
  tools: [read_file, get_weather, send_email]
  steps:
  - [{name: read_file, arguments: {path: missing.txt}}]
  answer: [no file named missing]
