import json
from decimal import Decimal

import pytest

from desk.actions import connections as actions
from desk.actions.connections import ConnectionDetails, add_connection, edit_connection, switch_to
from research.core.errors import DeskError
from research.market.secrets import set_secret
from researchers.engine.choice import current_model
from researchers.engine.keys import KeyPlace
from researchers.engine.models import Connection, Run, SettingChange
from tests.support.desks import work_the_queue
from tests.support.models import calls, says, scripted_model

PAGE, PASSWORD, KEY = "/researcher/settings/", "password", "sk-typed-secret"
NEW = f"{PAGE}connections/new/"
pytestmark = pytest.mark.usefixtures("tape")


@pytest.fixture
def claude(admin_user, model, settings):
    """Claude, saved with a typed key, at the test server."""
    model.pose_as("anthropic", "claude-fable-5-1")
    model.script(calls("confirm"))
    chosen = {"provider": "anthropic", "url": model.environment["DESK_MODEL_URL"]}
    settings.MODEL_ENVIRONMENT = dict.fromkeys(settings.MODEL_ENVIRONMENT, "")
    add_connection(admin_user, ConnectionDetails(**chosen, key=KEY), PASSWORD)
    return chosen


@pytest.fixture
def stored(settings):
    return lambda: sorted(json.loads((settings.DESK_HOME / "secrets.json").read_text()).values())


def first():
    return Connection.objects.first()


def edit(user, details, code=""):
    return edit_connection(user, first().pk, ConnectionDetails(**details), code)


def edit_page():
    return f"{PAGE}connections/{first().pk}/"


def press_test(client):
    client.post(f"{PAGE}test/")
    work_the_queue()


@pytest.mark.parametrize("change", [{"name": "claude-sonnet-5-5"}, {"effort": "low"}, {"context_tokens": 9000}])
def test_spending_less_needs_no_code(admin_user, claude, change):
    assert len(edit(admin_user, claude | change)) == 1


@pytest.mark.parametrize(
    "change",
    [{"name": "claude-3-opus-latest"}, {"effort": "max"}, {"price_in": 0, "price_out": 0}, {"key": "sk-other"}],
)
def test_spending_more_or_counting_less_needs_the_code(admin_user, claude, change):
    before = current_model()
    with pytest.raises(DeskError, match="needs your password"):
        edit(admin_user, claude | change)
    assert current_model() == before
    edit(admin_user, claude | change, PASSWORD)
    assert current_model() != before


def test_a_switch_forgets_nothing_and_needs_the_code_only_for_a_dearer_model(admin_user, claude):
    edit(admin_user, claude | {"effort": "low", "context_tokens": 50_000})
    fable = current_model()
    cheaper = ConnectionDetails(**claude, name="claude-sonnet-5-5", effort="low", key="sk-second")
    with pytest.raises(DeskError, match="needs your password"):
        add_connection(admin_user, cheaper)
    add_connection(admin_user, cheaper, PASSWORD)
    add_connection(admin_user, ConnectionDetails(provider="llamacpp", name="local", url=claude["url"]), PASSWORD)
    dear, cheap, free = (str(each.pk) for each in Connection.objects.all())
    switch_to(admin_user, "builtin")
    for ref in (cheap, dear):
        with pytest.raises(DeskError, match="needs your password"):
            switch_to(admin_user, ref)
        switch_to(admin_user, ref, PASSWORD)
    assert current_model() == fable
    for ref, key in ((cheap, "sk-second"), (free, ""), ("builtin", ""), (free, "")):
        switch_to(admin_user, ref)
        assert current_model().key == key


def test_a_typed_price_does_not_make_a_dear_model_a_cheap_one(admin_user, claude):
    edit(admin_user, claude | {"price_in": 0, "price_out": 0}, PASSWORD)
    switch_to(admin_user, "builtin")
    with pytest.raises(DeskError, match="needs your password"):
        switch_to(admin_user, str(first().pk))


def test_a_second_providers_key_never_reaches_the_first_server(admin_client, claude, model):
    page = admin_client.get(f"{NEW}?provider=deepseek").text
    assert ('value="https://api.deepseek.com"' in page, claude["url"] in page) == (True, False)
    with scripted_model() as other:
        other.script(calls("confirm"))
        form = {"url": other.environment["DESK_MODEL_URL"], "key": "sk-deep", "code": PASSWORD}
        admin_client.post(f"{NEW}?provider=deepseek", form)
        press_test(admin_client)
        admin_client.post(PAGE, {"form": "switch", "ref": first().pk, "code": PASSWORD})
        press_test(admin_client)
        assert (model.keys, other.keys, other.requests[0]["model"]) == ([KEY], ["sk-deep"], "deepseek-flash")


def test_a_key_follows_no_change_of_address_or_provider(admin_user, claude, stored):
    moved = claude | {"url": claude["url"] + "/other"}
    with pytest.raises(DeskError, match="goes nowhere else"):
        edit(admin_user, moved, PASSWORD)
    with pytest.raises(DeskError, match="keeps its provider"):
        edit(admin_user, claude | {"provider": "deepseek", "key": "sk-deep"}, PASSWORD)
    Connection.objects.update(url=moved["url"])
    assert (current_model().key, stored()) == ("", [KEY])


def test_a_replaced_forgotten_or_removed_key_is_gone(admin_user, admin_client, claude, stored):
    edit(admin_user, claude | {"key": "sk-2"}, PASSWORD)
    assert stored() == ["sk-2"]
    edit(admin_user, claude | {"url": claude["url"] + "/other", "key": "sk-3"}, PASSWORD)
    assert stored() == ["sk-3"]
    admin_client.post(f"{PAGE}keys/forget/", {"stored": KeyPlace.of(first()).name})
    edit(admin_user, claude, PASSWORD)
    assert (current_model().key, stored()) == ("", [])
    edit(admin_user, claude | {"key": "sk-4"}, PASSWORD)
    admin_client.post(f"{edit_page()}remove/")
    assert (current_model().id, stored()) == ("builtin", [])
    assert "sk-" not in "".join(SettingChange.objects.values_list("what", flat=True))


def test_keys_with_no_connection_are_listed_and_can_be_taken_up_or_forgotten(admin_user, admin_client, claude, stored):
    copy, spare = (f"model key for {claude['url']}/{path}" for path in ("old", "spare"))
    for name, value in ((copy, KEY), (spare, "sk-spare"), ("ALPHAVANTAGE_API_KEY", "vendor")):
        set_secret(name, value)
    page = admin_client.get(PAGE).text
    assert (page.count("Forget the key"), page.count("No connection has it"), "sk-" in page) == (3, 2, False)
    actions.forget_key(admin_user, KeyPlace.of(first()).name)
    assert stored() == ["sk-spare", "vendor"]
    with pytest.raises(DeskError, match="no such stored key"):
        actions.forget_key(admin_user, "ALPHAVANTAGE_API_KEY")
    with pytest.raises(DeskError, match="goes nowhere else"):
        add_connection(admin_user, ConnectionDetails(**claude), PASSWORD, loose_key=spare)
    form = {"name": "claude-fable-5-1", "url": f"{claude['url']}/spare", "code": PASSWORD}
    admin_client.post(NEW, form, query_params={"stored": spare})
    assert current_model().key == "sk-spare"
    assert "No connection has it" not in admin_client.get(PAGE).text


def test_the_environments_model_can_be_left_and_returned_to_and_its_key_stays_with_it(admin_user, model):
    given = current_model()
    here = {"provider": "compatible", "name": "scripted", "price_in": 10, "price_out": 50}
    add_connection(admin_user, ConnectionDetails(**here, url=given.url), PASSWORD)
    assert current_model().key == "sk-test-secret"
    edit(admin_user, here | {"url": given.url + "/other"}, PASSWORD)
    assert current_model().key == ""
    switch_to(admin_user, "environment")
    assert current_model() == given


def test_the_prices_in_the_form_are_saved_with_a_new_name(admin_client, claude):
    form = claude | {"price_in": "3", "price_out": "15", "code": PASSWORD}
    for name in ("claude-fable-5-1", "claude-haiku-5-5"):
        admin_client.post(edit_page(), form | {"name": name})
        assert (current_model().name, current_model().price) == (name, (3, 15))
    press_test(admin_client)
    assert Run.objects.with_totals().get().cost_usd == Decimal("0.006")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"url": "localhost:8080", "key": KEY}, "needs an address"),
        ({"url": "http://me:secret@127.0.0.1/v1", "key": KEY}, "needs an address"),
        ({"url": "http://[broken", "key": KEY}, "needs an address"),
        ({"name": "unlisted"}, "No price is known"),
        ({"name": "two words"}, "has no spaces"),
        ({"price_in": "3"}, "both prices"),
        ({"price_in": "NaN", "price_out": "-1"}, "Enter a number"),
        ({"key": "sk-typed-secret…"}, "unusual character"),
        ({"effort": "none"}, "valid choice"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(admin_client, claude, change, words):
    before = current_model()
    page = admin_client.post(edit_page(), {"code": PASSWORD, **claude, **change}).text
    assert words in page
    assert KEY not in page
    assert current_model() == before


@pytest.mark.parametrize(
    ("step", "words"),
    [(calls("confirm"), "It answered"), (says("Hi"), "did not call the tool"), (401, "refused the key")],
)
def test_the_connection_test_runs_once_and_says_what_it_found(admin_client, claude, model, step, words):
    model.script(step)
    admin_client.post(f"{PAGE}test/")
    press_test(admin_client)
    assert words in admin_client.get(PAGE).text
    assert Run.objects.count() == len(model.requests) == 1
    admin_client.post(edit_page(), {"effort": "low", **claude})
    assert words not in admin_client.get(PAGE).text
