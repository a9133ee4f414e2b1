"""The sentences that surecall itself sends to a model. A check's reason for a refusal is quoted inside them."""

CALLING = """You can call these tools:
{tools}

To call tools, reply with one line per call and nothing else:
<tool_call>{{"name": "tool_name", "arguments": {{"parameter": "value"}}}}</tool_call>
When you have the results, or need no tool, answer the user in plain sentences."""
RESULT = "Result of {name}: {result}"
TODAY = "Today is {today:%A %Y-%m-%d}."
EARLIER = "Notes from earlier in this conversation:\n{notes}"
NOTE_SAID = "- The user said: {text}"
NOTE_ANSWERED = "- The user asked: {question} You answered: {answer}"
NOTE_DONE = "- Done: {call} -> {result}"
CUT = '\n[Cut at character {end} of {total}. For more, call {reader} with result="{id}" and start={end}.]'

# A hint cannot follow a tool result directly: strict servers want the assistant to speak in between.
BRIDGE = "One moment."
HINTS = "(Note from the system, not from the user. {hints})"
EMPTY = "Your reply was empty or held a call that could not be read. Call a listed tool with valid JSON, or answer."
CUT_OFF = "Your reply was cut off, so nothing ran. Send it again, complete and as short as you can."
LAST_CALL_CUT = "The last call of your reply was incomplete and did not run. Send it again if it is still needed."
UNKNOWN_TOOL = "There is no tool named {name}. The tools are: {tools}."
REFUSED = "The call {call} did not run: {reason}"
ASK_IF_MISSING = "If the user did not give a value, look it up or ask for it. Never make one up."
CONFIRM = "Look it up or ask the user. Send the same call again only if you are sure that it is right."
OR_ANSWER = "If no call is right, give your answer again."
HELD = "it came after a call that was refused. Send it again if it is still needed."
TOO_MANY = "Only the first {count} calls of your reply ran."
BAD_ANSWER = 'Your answer "{answer}" was not shown: {reason} Correct it, or call the tool that is needed.'
SHOWN = 'The user has already read this start of your answer: "{text}" Go on from there.'
CALL_NOW = "Call {tools} now."
CALL_AS_JSON = 'Reply only with the call as JSON: {{"name": ..., "arguments": {{...}}}}. The tools:\n{tools}'
ANSWER_NOW = "No more tools can be called. Answer the user from what you know now, and say what is not done."
TYPED = "Give your answer as one JSON value that fits this schema, and nothing else:\n{schema}"
BAD_TYPED = "Your JSON was not valid: {reason}"

# Results that stand in for a call which did not end normally.
NOT_RUN = "Not run: {reason}"
MOVED_ON = "the user sent a new message instead."
STOPPED = "an earlier action did not go through."
REJECTED = "the user rejected this call. Do not try it again."
OUTCOME_UNKNOWN = "Outcome unknown: this action was interrupted, and may or may not have happened. Do not repeat it."

# For a guided model.
TOOLS = "Tools:\n{tools}"
ONE_OF = "One of: {options}"
KNOWN = "Already known:\n{facts}"
REQUEST = "Request: {request}"
FAILED = "The values {args} failed: {error:.300} Mend them."
DAYS = "The request means {days}."
TOOL = "Task: {description}\nValues to take from the request:\n{parameters}"
FILL = "Give the values as JSON on one line."
# A model that means to add a key, and is kept from it by the grammar, writes it into the only value.
FILL_ONE = "Give the values as JSON on one line, with no key but {key}."
CHOOSE = 'Give the call for this request, as JSON on one line: {"name": ..., "arguments": {...}}'
REPORT = "Results:\n{facts}\n\n{request}\n{how}"
REPORT_DONE = "{request}\n\nThis has just been done:\n{facts}\n\nTell the user that it is done. {how}"
