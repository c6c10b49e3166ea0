"""Model keys. Each is stored under its connection's address and tag, so no other address or record can find it."""

from typing import NamedTuple

from research.market.secrets import secret, secret_names, set_secret
from researchers.engine.models import Connection

_PREFIX = "model key for "


class KeyPlace(NamedTuple):
    """Where one key is kept."""

    address: str
    tag: str

    @classmethod
    def of(cls, connection: Connection) -> "KeyPlace":
        return cls(connection.as_choice().address, connection.key_tag)

    @property
    def name(self) -> str:
        return f"{_PREFIX}{self.address} {self.tag}".rstrip()


def stored_key(slot: KeyPlace) -> str:
    return secret(slot.name)


def store_key(slot: KeyPlace, key: str) -> None:
    """An empty key forgets it. Loose copies of the key that was there go with it."""
    old = stored_key(slot)
    set_secret(slot.name, key)
    for copy in loose_keys():
        if old != key and stored_key(copy) == old:
            set_secret(copy.name, "")


def loose_keys() -> list[KeyPlace]:
    """Stored keys that no connection has, as after restoring an older backup. They are never sent."""
    named = (name.removeprefix(_PREFIX).partition(" ") for name in secret_names() if name.startswith(_PREFIX))
    return sorted(
        {KeyPlace(address, tag) for address, _, tag in named} - set(map(KeyPlace.of, Connection.objects.all()))
    )
