import re

from desk.accounts.tokens import admit
from desk.actions.tokens import list_tokens


def create(client, showing="first"):
    page = client.post("/researcher/settings/tokens/", {"name": "agent", "csrfmiddlewaretoken": showing})
    return re.findall(r"desk_[\w-]{43}", page.text)


def test_a_double_click_shows_the_one_token_and_nothing_shows_it_later(tape, admin_client, set_wall_time):
    set_wall_time("2024-05-15T09:00:00")
    create(admin_client)
    (shown,) = create(admin_client)
    assert admit(f"Bearer {shown}").name == "agent" and len(list_tokens()) == 1
    assert create(admin_client, "another tab") == []
    set_wall_time("2024-05-15T09:00:10")
    assert create(admin_client) == []

    admin_client.post("/researcher/settings/tokens/revoke/", {"name": "agent"})
    assert create(admin_client) not in ([], [shown])
