"""Which model writes: the one chosen in Settings, else the environment's."""

from dataclasses import replace
from decimal import Decimal
from urllib.parse import urlsplit

from django.conf import settings

from research.core.errors import InputError
from researchers.engine.keys import KeyPlace, stored_key
from researchers.engine.llm.presets import PRESETS
from researchers.engine.llm.types import ModelChoice
from researchers.engine.models import ChosenModel, Connection

BUILTIN_CHOICE = ModelChoice("builtin")
DEFAULT_MODEL = "anthropic:claude-fable-5-1"


def current_model() -> ModelChoice:
    if (chosen := ChosenModel.objects.select_related("connection").first()) is None:
        return environment_model()
    return choice_of(chosen.connection) if chosen.connection else BUILTIN_CHOICE


def model_in_use() -> ModelChoice:
    """A mistake in the environment must not stop the user from choosing a model in Settings."""
    try:
        return current_model()
    except InputError:
        return BUILTIN_CHOICE


def choice_of(connection: Connection) -> ModelChoice:
    choice = connection.as_choice()
    return replace(choice, key=stored_key(KeyPlace.of(connection)) or environment_key(choice))


def environment_key(choice: ModelChoice) -> str:
    """A key in the environment is for the address given beside it, or for its provider's usual one."""
    given = settings.MODEL_ENVIRONMENT
    named = _named_in_environment().partition(":")[0] == choice.provider
    own: str = given.get(f"{choice.provider.upper()}_API_KEY", "")
    if named and choice.address == replace(choice, url=given["DESK_MODEL_URL"]).address:
        return given["DESK_MODEL_KEY"] or own
    return own if choice.address == choice.preset.url else ""


def require_usable(choice: ModelChoice) -> None:
    """Refuse what could only fail, before anything is fetched or sent."""
    if not _is_plain_address(choice.address):
        raise InputError(
            "The model needs an address such as http://localhost:8080/v1, with no name, password or query in it. "
            "Enter it in Settings, or set DESK_MODEL_URL."
        )
    if not choice.key and choice.preset.needs_key and choice.address == choice.preset.url:
        raise InputError(f"{choice.preset.label} needs an API key. Enter it in Settings, or set DESK_MODEL_KEY.")
    if not all("!" <= character <= "~" for character in choice.key):
        raise InputError("The API key has a space or an unusual character in it. Copy it again from the provider.")


def _is_plain_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and address.isprintable() and not set(address) & set(" @?#\\")


def _named_in_environment() -> str:
    given = settings.MODEL_ENVIRONMENT
    return given["DESK_MODEL"] or (DEFAULT_MODEL if given["ANTHROPIC_API_KEY"] else "builtin")


def environment_model() -> ModelChoice:
    given, named = settings.MODEL_ENVIRONMENT, _named_in_environment()
    if named == "builtin":
        return BUILTIN_CHOICE
    provider, _, name = named.partition(":")
    if provider not in PRESETS or not 0 < len(name) <= 150:
        raise InputError(f"DESK_MODEL must be builtin or PROVIDER:NAME, with one of: {', '.join(PRESETS)}.")
    choice = ModelChoice(provider, name, given["DESK_MODEL_URL"], price=_price(given["DESK_MODEL_PRICE"]))
    return replace(choice, key=environment_key(choice))


def _price(text: str) -> tuple[Decimal, Decimal] | None:
    if not text:
        return None
    try:
        price_in, price_out = map(Decimal, text.split("/"))
        if min(price_in, price_out) >= 0 and max(price_in, price_out) <= 100_000:
            return price_in, price_out
    except (ValueError, ArithmeticError):
        pass
    raise InputError("DESK_MODEL_PRICE must be IN/OUT in dollars per million tokens, such as 3/15.")
