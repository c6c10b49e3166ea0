"""Save, switch and remove model connections. Only pages call these: no token can choose a model."""

from dataclasses import dataclass, replace
from uuid import uuid4

from django.contrib.auth.models import User
from pydantic import Field, SecretStr

from desk.actions.confirming import confirmed
from desk.actions.settings import TYPICAL_BRIEF, Dollars
from research.core import words
from research.core.errors import InputError, NotFoundError
from research.core.shapes import Shape
from researchers.engine.changes import ProposedChange, edit_changes, named, switch_changes
from researchers.engine.choice import (
    BUILTIN_CHOICE,
    choice_of,
    environment_key,
    environment_model,
    model_in_use,
    require_usable,
)
from researchers.engine.keys import KeyPlace, loose_keys, store_key, stored_key
from researchers.engine.llm.presets import PRESETS
from researchers.engine.llm.prices import cost_of
from researchers.engine.llm.types import ModelChoice
from researchers.engine.models import ChosenModel, Connection

LEAST_WINDOW, MOST_WINDOW = 2048, 10_000_000
BUILTIN, ENVIRONMENT = "builtin", "environment"


class ConnectionDetails(Shape):
    provider: str = Field(description=f"One of: {', '.join(PRESETS)}.")
    name: str = Field("", max_length=150, pattern=r"^[!-~]*$", description="Empty for the provider's usual model.")
    url: str = Field("", max_length=500)
    key: SecretStr = Field(SecretStr(""), max_length=2000, description="Empty keeps the connection's own key.")
    effort: str = ""
    price_in: Dollars | None = None
    price_out: Dollars | None = None
    context_tokens: int | None = Field(None, ge=LEAST_WINDOW, le=MOST_WINDOW)


@dataclass(frozen=True)
class Option:
    """Something that can write: a saved connection, the environment's model or the built-in Researcher."""

    ref: str  # BUILTIN, ENVIRONMENT or a connection's id.
    choice: ModelChoice
    in_use: bool
    connection: Connection | None = None
    has_stored_key: bool = False


def list_options() -> list[Option]:
    chosen = ChosenModel.objects.first()
    try:
        given = environment_model()
    except InputError:  # Settings shows the mistake, and must still offer the rest.
        given = BUILTIN_CHOICE
    options = [Option(BUILTIN, BUILTIN_CHOICE, chosen.connection_id is None if chosen else given.is_builtin)]
    if not given.is_builtin:
        options.append(Option(ENVIRONMENT, given, chosen is None))
    for each in Connection.objects.all():
        in_use = chosen is not None and chosen.connection_id == each.pk
        options.append(Option(str(each.pk), choice_of(each), in_use, each, bool(stored_key(KeyPlace.of(each)))))
    return options


def add_connection(user: User, details: ConnectionDetails, code: str = "", *, loose_key: str = "") -> list[str]:
    """Save it and put it in use. `code` is the authenticator's, or the password until one is enrolled.

    `loose_key` names a stored key with no connection, for this one to take. Returns what changed.
    """
    connection = _connection_of(details, key_tag=uuid4().hex)
    if loose_key:
        if (slot := _find_loose(loose_key)).address != KeyPlace.of(connection).address:
            raise InputError(f"That stored key was given for {slot.address}, and goes nowhere else.")
        connection.key_tag = slot.tag
    choice = _usable(connection, details)
    with confirmed(
        user, code, lambda: [ProposedChange(f"Connection to {named(choice)} added and in use", True)]
    ) as changed:
        _save(connection, details)
        _choose(connection)
    return changed


def edit_connection(user: User, pk: int, details: ConnectionDetails, code: str = "") -> list[str]:
    old = find_connection(pk)
    new = _connection_of(details, pk=pk, key_tag=old.key_tag)
    if new.provider != old.provider:
        raise InputError("A connection keeps its provider. Add another connection instead.")
    if has_moved := KeyPlace.of(new) != KeyPlace.of(old):
        new.key_tag = uuid4().hex
    if has_moved and stored_key(KeyPlace.of(old)) and not _typed_key(details):
        raise InputError(
            f"The stored key was given for {KeyPlace.of(old).address}, and goes nowhere else. "
            "Enter a key for the new address, or forget the stored one first."
        )
    choice = _usable(new, details)
    with confirmed(user, code, lambda: edit_changes(choice_of(find_connection(pk)), choice)) as changed:
        _save(new, details)
        if has_moved:
            store_key(KeyPlace.of(old), "")
    return changed


def switch_to(user: User, ref: str, code: str = "") -> list[str]:
    """Nothing is forgotten by a switch. A dearer model or a higher effort needs the code."""
    option = _find_option(ref)
    if not option.choice.is_builtin:
        require_usable(option.choice)

    def changes() -> list[ProposedChange]:
        wanted = _find_option(ref)
        return [] if wanted.in_use else switch_changes(model_in_use(), wanted.choice)

    with confirmed(user, code, changes) as changed:
        if ref == ENVIRONMENT:
            ChosenModel.objects.all().delete()
        else:
            _choose(option.connection)
    return changed


def forget_key(user: User, name: str) -> list[str]:
    """`name` is a slot's: a connection's own, or a loose one."""
    own = (slot for slot in map(KeyPlace.of, Connection.objects.all()) if slot.name == name and stored_key(slot))
    slot = next(own, None) or _find_loose(name)
    with confirmed(user, "", lambda: [ProposedChange(f"Key for {slot.address} forgotten", False)]) as changed:
        store_key(slot, "")
    return changed


def remove_connection(user: User, pk: int) -> list[str]:
    """Its key goes with it. If it was in use, the built-in Researcher is from now on."""
    connection = find_connection(pk)
    removal = ProposedChange(f"Connection to {named(connection.as_choice())} removed", False)
    with confirmed(user, "", lambda: [removal]) as changed:
        connection.delete()
        store_key(KeyPlace.of(connection), "")
    return changed


def find_connection(pk: int) -> Connection:
    if connection := Connection.objects.filter(pk=pk).first():
        return connection
    raise NotFoundError("There is no such connection.")


def _find_option(ref: str) -> Option:
    if option := next((each for each in list_options() if each.ref == ref), None):
        return option
    raise NotFoundError("There is no such connection.")


def _find_loose(name: str) -> KeyPlace:
    if slot := next((each for each in loose_keys() if each.name == name), None):
        return slot
    raise NotFoundError("There is no such stored key.")


def _connection_of(details: ConnectionDetails, *, key_tag: str, pk: int | None = None) -> Connection:
    if (preset := PRESETS.get(details.provider)) is None:
        raise InputError(f"The provider must be one of: {', '.join(PRESETS)}.")
    if not (name := details.name or next(iter(preset.models), "")):
        raise InputError("Enter the model's name, as its server knows it.")
    if details.effort and details.effort not in preset.efforts:
        raise InputError(f"The efforts for {preset.label} are: {words.listed(['default', *preset.efforts])}.")
    if (details.price_in is None) != (details.price_out is None):
        raise InputError("Give both prices, or neither.")
    url = "" if details.url.rstrip("/") == preset.url else details.url
    return Connection(pk=pk, key_tag=key_tag, name=name, url=url, **details.model_dump(exclude={"key", "name", "url"}))


def _typed_key(details: ConnectionDetails) -> str:
    return details.key.get_secret_value().strip()


def _usable(connection: Connection, details: ConnectionDetails) -> ModelChoice:
    choice = connection.as_choice()
    choice = replace(choice, key=_typed_key(details) or stored_key(KeyPlace.of(connection)) or environment_key(choice))
    require_usable(choice)
    cost_of(choice, TYPICAL_BRIEF)  # Refuses a model with no known price.
    return choice


def _save(connection: Connection, details: ConnectionDetails) -> None:
    connection.save()
    if key := _typed_key(details):
        store_key(KeyPlace.of(connection), key)


def _choose(connection: Connection | None) -> None:
    ChosenModel.objects.update_or_create(pk=1, defaults={"connection": connection})
