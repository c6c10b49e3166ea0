import re
from base64 import b32decode
from datetime import timedelta
from decimal import Decimal

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import F
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice
from playwright.sync_api import expect

from desk.actions import settings as actions
from desk.actions.connections import ConnectionDetails, add_connection
from desk.actions.settings import NewLimits, set_limits
from research.core.errors import DeskError
from researchers.engine import budget
from researchers.engine.models import Run, SettingChange
from tests.support.browser import serious_faults
from tests.support.desks import write
from tests.support.models import calls, quiet_brief

PAGE, PASSWORD, KEY = "/researcher/settings/", "password", "sk-typed-secret"
pytestmark = pytest.mark.usefixtures("tape")


def enrol(user):
    secret = actions.start_enrolment(user, PASSWORD)
    actions.finish_enrolment(user, secret, code_for(secret, -1))
    TOTPDevice.objects.update(drift=0)
    return secret


def code_for(secret, step=0):
    return f"{totp(bytes.fromhex(secret), drift=step):06}"


def raise_cap(user, code, to=9):
    set_limits(user, NewLimits(run_cap_usd=to), code)
    return budget.limits().run_cap_usd


@pytest.mark.parametrize("limit", ["daily_budget_usd", "run_cap_usd", "turn_cap"])
def test_a_limit_goes_down_freely_and_up_with_the_password(admin_user, limit):
    set_limits(admin_user, NewLimits(**{limit: 3}))
    for code, words in (("", "needs your password"), ("guess", "not right")):
        with pytest.raises(DeskError, match=words):
            set_limits(admin_user, NewLimits(**{limit: 4}), code)
    assert getattr(budget.limits(), limit) == 3
    set_limits(admin_user, NewLimits(**{limit: 4}), PASSWORD)
    assert getattr(budget.limits(), limit) == 4
    log = list(SettingChange.objects.values_list("proof", "refused"))
    assert log == [("password", False), ("password", True), ("", False)]


def test_once_enrolled_only_a_fresh_code_works(admin_user):
    code = code_for(enrol(admin_user))
    with pytest.raises(DeskError, match="code is not right"):
        raise_cap(admin_user, PASSWORD)
    with pytest.raises(DeskError, match="code is not right"):
        actions.start_enrolment(admin_user, PASSWORD)
    assert raise_cap(admin_user, f"{code[:3]} {code[3:]}") == 9
    with pytest.raises(DeskError, match="works once"):
        raise_cap(admin_user, code, 10)
    actions.reset_authenticator("admin")
    assert raise_cap(admin_user, PASSWORD, 10) == 10


def test_a_mistyped_enrolment_leaves_the_old_authenticator(admin_user):
    old = enrol(admin_user)
    with pytest.raises(DeskError, match="does not match"):
        actions.finish_enrolment(admin_user, "ab" * 20, "no")
    assert raise_cap(admin_user, code_for(old)) == 9


@pytest.mark.parametrize("enrolled", [False, True])
def test_guessing_is_throttled(admin_user, enrolled):
    right = code_for(enrol(admin_user)) if enrolled else PASSWORD
    for _ in range(5):
        with pytest.raises(DeskError, match="not right"):
            raise_cap(admin_user, "guess")
    with pytest.raises(DeskError, match="Too many wrong tries"):
        raise_cap(admin_user, right)
    TOTPDevice.objects.update(throttling_failure_timestamp=F("throttling_failure_timestamp") - timedelta(seconds=17))
    assert raise_cap(admin_user, right) == 9


def test_an_enrolment_that_was_left_open_lapses(admin_client, set_wall_time):
    set_wall_time("2026-03-02T09:00")
    assert "<svg" in admin_client.post(PAGE, {"form": "authenticator", "code": PASSWORD}, follow=True).text
    set_wall_time("2026-03-02T09:11")
    assert admin_client.get(f"{PAGE}authenticator/").status_code == 302


@pytest.mark.parametrize(
    ("limit", "words"), [("daily_budget_usd", "daily budget is too low"), ("run_cap_usd", "cap per run is too low")]
)
def test_a_limit_that_no_brief_fits_is_said_to_be_too_low(admin_user, admin_client, book, model, limit, words):
    model.script(quiet_brief())
    set_limits(admin_user, NewLimits(**{limit: "0.15"}))
    with pytest.raises(DeskError, match=r"\$0.15"):
        write()
    assert (actions.show_budget().is_spent, words in admin_client.get(PAGE).text) == (True, True)
    set_limits(admin_user, NewLimits(**{limit: "0.45"}), PASSWORD)
    assert (actions.show_budget().is_spent, write().run.turns) == (False, 1)


def test_the_day_is_spent_once_what_is_left_cannot_start_a_brief(admin_user, book, model):
    model.script(quiet_brief())
    model.usage = {"prompt_tokens": 5000, "completion_tokens": 5000}
    set_limits(admin_user, NewLimits(daily_budget_usd="0.45"))
    write()
    assert re.fullmatch(r"Today's budget is spent.*and \$0.15 is left.", actions.show_budget().shortfall)


def test_a_failed_runs_page_says_what_it_cost(admin_client, book, model):
    model.script(calls("submit_brief"))
    with pytest.raises(DeskError):
        write()
    for path in (f"/research/writing/{Run.objects.get().pk}/", "/"):
        assert "It cost $0.04." in admin_client.get(path).text


def test_the_likely_cost_is_an_estimate_until_there_are_briefs(book, model):
    assert actions.likely_brief_cost().cost_usd == Decimal("0.25")
    model.script(quiet_brief())
    for _ in range(3):
        write()
    assert (actions.likely_brief_cost().cost_usd, actions.likely_brief_cost().briefs) == (Decimal("0.02"), 3)


def test_settings_are_for_staff(client):
    client.force_login(User.objects.create_user("reader"), "django.contrib.auth.backends.ModelBackend")
    for path in ("", "test/", "authenticator/"):
        assert client.post(PAGE + path, {"form": "limits"}).status_code == 403


def test_the_admin_shows_no_secret_and_changes_no_limit(admin_client, admin_user, book, model):
    details = ConnectionDetails(provider="llamacpp", name="local", url=model.environment["DESK_MODEL_URL"], key=KEY)
    add_connection(admin_user, details, PASSWORD)
    model.script(quiet_brief())
    write()
    secret = enrol(admin_user)
    admin.autodiscover()
    guarded = [each for each in admin.site._registry if each._meta.app_label in ("engine", "otp_totp") or each is User]
    for table in guarded:
        root, pk = f"/admin/{table._meta.app_label}/{table._meta.model_name}/", table.objects.first().pk
        for path in (f"{root}?q=a", f"{root}{pk}/change/"):
            response = admin_client.get(path)
            assert response.status_code == 200
            assert not re.search(f"{KEY}|{secret}|md5", response.text)
        for path in ("add/", f"{pk}/change/", f"{pk}/delete/"):
            assert admin_client.post(root + path, {"post": "yes"}).status_code == 403
    device = TOTPDevice.objects.get().pk
    assert admin_client.get(f"/admin/otp_totp/totpdevice/{device}/qrcode/").status_code != 200
    # The queue's own admin would run any function that it is given.
    assert not [each for each in admin.site._registry if each._meta.app_label == "django_q"]


def test_accounts_change_only_after_the_code(admin_client, admin_user, set_wall_time):
    set_wall_time("2026-03-02T09:00")
    secret, add = enrol(admin_user), "/admin/auth/user/add/"
    new = {"username": "second", "password1": "long-enough-one", "password2": "long-enough-one"}
    assert "not right" in admin_client.post("/admin/auth/user/unlock/", {"code": PASSWORD}).text
    for path in (add, f"/admin/auth/user/{admin_user.pk}/password/"):
        assert admin_client.post(path, new).status_code == 403
    admin_client.post("/admin/auth/user/unlock/", {"code": code_for(secret)})
    admin_client.post(add, new)
    second = User.objects.get(username="second")
    assert "Set the password" in admin_client.get(f"/admin/auth/user/{second.pk}/change/").text
    TOTPDevice.objects.create(user=second)
    admin_client.post(f"/admin/auth/user/{second.pk}/delete/", {"post": "yes"})
    assert User.objects.count() == 1
    set_wall_time("2026-03-02T09:06")
    assert admin_client.post(add, new).status_code == 403


@pytest.mark.browser
def test_a_cap_is_lowered_with_a_click_and_raised_only_with_the_code(live_server, admin_client, page):
    page.context.add_cookies([{"name": "sessionid", "value": admin_client.session.session_key, "url": live_server.url}])
    page.goto(live_server.url + PAGE)
    page.get_by_role("form", name="Authenticator").get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Set up an authenticator").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    secret = b32decode(page.locator("#secret").inner_text().replace(" ", "")).hex()
    page.get_by_label("The code that the app shows").fill(code_for(secret))
    page.get_by_role("button", name="Confirm").click()
    limits = page.get_by_role("form", name="Limits")

    def save(cap, code=""):
        limits.get_by_label("Cap per run").fill(cap)
        limits.get_by_label("Your code").fill(code)
        limits.get_by_role("button", name="Save the limits").click()

    save("2")
    expect(page.get_by_text("Saved: Cap per run from $5.00 to $2.00")).to_be_in_viewport()
    save("8")
    expect(limits.get_by_role("alert")).to_contain_text("This needs your code")
    expect(limits.get_by_label("Cap per run")).to_have_value("8")
    assert (budget.limits().run_cap_usd, serious_faults(page)) == (2, [])
    save("8", code_for(secret, 1))
    expect(page.get_by_text("Saved: Cap per run from $2.00 to $8.00")).to_be_in_viewport()
    assert budget.limits().run_cap_usd == 8


def test_an_account_with_no_password_is_sent_to_set_up_an_authenticator():
    visitor = User.objects.create_superuser("visitor")
    with pytest.raises(DeskError, match="Set up an authenticator"):
        raise_cap(visitor, "")
    assert raise_cap(visitor, code_for(enrol(visitor))) == 9
