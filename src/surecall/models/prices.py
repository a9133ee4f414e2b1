"""What a request cost."""

import asyncio

from surecall.models.base import Reply


def at_price(price: tuple[float, float], reply: Reply) -> float:
    return (price[0] * reply.input_tokens + price[1] * reply.output_tokens) / 1e6


async def at_list_price(model: str, url: str | None, reply: Reply) -> float | None:
    """By the price list that genai-prices ships; None when it knows no such model at that address."""
    return await asyncio.to_thread(_look_up, model, url, reply) if reply.input_tokens else None


def _look_up(model: str, url: str | None, reply: Reply) -> float | None:
    from genai_prices import Usage, calc_price

    usage = Usage(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
    try:
        return float(calc_price(usage, model, provider_api_url=url).total_price)
    except LookupError:
        return None
