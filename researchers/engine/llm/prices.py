"""What a request costs. An unknown price is never zero."""

from decimal import Decimal

from research.core.errors import RefusedError
from researchers.engine.llm.types import ModelChoice, Usage

MILLION = 1_000_000


def cost_of(choice: ModelChoice, usage: Usage) -> Decimal:
    if usage.reported_cost is not None:
        return usage.reported_cost
    if choice.price:
        return (usage.input_tokens * choice.price[0] + usage.output_tokens * choice.price[1]) / MILLION
    if choice.is_builtin or choice.preset.is_local:
        return Decimal(0)
    import genai_prices

    counted = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    try:
        return genai_prices.calc_price(counted, choice.name, provider_id=choice.preset.price_list).total_price
    except LookupError:
        raise RefusedError(
            f"No price is known for {choice.name}. Enter it in Settings, or set DESK_MODEL_PRICE to IN/OUT, "
            "in dollars per million tokens (0/0 for a local model)."
        ) from None


def worst_cost(choice: ModelChoice, input_tokens: int, output_tokens: int) -> Decimal:
    """With no cache hit, and every input token written to the cache if that is dearer."""
    written = Usage(input_tokens, output_tokens, cache_write_tokens=input_tokens)
    return max(cost_of(choice, Usage(input_tokens, output_tokens)), cost_of(choice, written))


def has_price(choice: ModelChoice) -> bool:
    try:
        cost_of(choice, Usage(1, 1))
    except RefusedError:
        return False
    return True
