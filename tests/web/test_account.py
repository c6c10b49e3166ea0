import pytest
from django.contrib.auth.models import User
from django.test import Client

OLD, NEW = "correct-horse-battery", "a-longer-new-phrase"


def signed_in(password=OLD):
    client = Client()
    client.post("/accounts/login/", {"username": "reader", "password": password})
    return client


def is_in(client):
    return client.get("/account/").status_code == 200


def change(client, old=OLD, new=NEW):
    return client.post("/account/", {"old_password": old, "new_password1": new, "new_password2": new})


@pytest.fixture
def member(tape):
    User.objects.create_user("reader", password=OLD)
    return signed_in()


def test_a_member_changes_their_password_and_stays_in_here_alone(member):
    other = signed_in()
    assert change(member).status_code == 302
    assert (is_in(member), is_in(other)) == (True, False)
    assert (is_in(signed_in(OLD)), is_in(signed_in(NEW))) == (False, True)


def test_a_wrong_or_weak_password_changes_nothing(member):
    assert "not your current password" in change(member, old="guess").text
    assert "too short" in change(member, new="abc").text
    assert User.objects.get().check_password(OLD)


def test_wrong_tries_pause_the_account_as_they_do_at_sign_in(member):
    for _ in range(5):
        change(member, old="guess")
    assert change(member).status_code == 429
    assert User.objects.get().check_password(OLD)


def test_signing_out_elsewhere_spares_this_browser_and_other_members(member, admin_client):
    other = signed_in()
    assert "1 other browser" in member.get("/account/").text
    member.post("/account/elsewhere/")
    assert (is_in(member), is_in(other), is_in(admin_client)) == (True, False, True)
