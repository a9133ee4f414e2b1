"""A sales assistant on a SQLite CRM. Each change waits for approval."""

from surecall import Assistant, create_agent
from tools.crm import create_deal, create_lead, find_deals, find_leads, update_deal_status

agent = create_agent(
    tools=[create_lead, find_leads, create_deal, find_deals, update_deal_status], context_schema=Assistant, name="crm"
)
