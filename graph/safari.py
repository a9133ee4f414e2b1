"""A safari planner, with a prompt of its own."""

from surecall import Assistant, create_agent
from surecall.toolbox import get_distance, get_weather

PROMPT = "You help travellers plan a safari. Be brief, and say that a distance is in a straight line."

agent = create_agent(tools=[get_weather, get_distance], system_prompt=PROMPT, context_schema=Assistant, name="safari")
