"""A general assistant: the clock, the calculator, units and films."""

from surecall import Assistant, create_agent, load_tools
from tools.films import find_film

agent = create_agent(tools=[*load_tools("default"), find_film], context_schema=Assistant, name="assistant")
