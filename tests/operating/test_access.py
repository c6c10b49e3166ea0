"""Access that was taken away stays away, and a desk is never without an owner."""

import pytest
from django.contrib.auth.models import User
from django_otp.plugins.otp_totp.models import TOTPDevice

from desk.accounts.access import Access, present_access, reapply, record_revocations
from desk.accounts.owner import LAST_OWNER

RIGHTS = ["is_active", "is_staff", "is_superuser"]


@pytest.fixture
def unlocked(tape, admin_client):
    admin_client.post("/admin/auth/user/unlock/", {"code": "password"})
    return admin_client


def save(client, user, rights):
    fields = {"username": user.username, "date_joined_0": "2024-01-02", "date_joined_1": "09:00"}
    return client.post(f"/admin/auth/user/{user.pk}/change/", fields | dict.fromkeys(rights, "on"))


@pytest.mark.parametrize("unticked", RIGHTS)
def test_the_only_owner_cannot_lock_themselves_out(unlocked, admin_user, unticked):
    rights = set(RIGHTS) - {unticked}
    assert LAST_OWNER in save(unlocked, admin_user, rights).text
    assert User.objects.filter(**dict.fromkeys(RIGHTS, True)).count() == 1
    User.objects.create_superuser("successor")
    assert save(unlocked, admin_user, rights).status_code == 302


def test_the_only_owner_cannot_be_deleted(unlocked, admin_user):
    assert LAST_OWNER in unlocked.post(f"/admin/auth/user/{admin_user.pk}/delete/", {"post": "yes"}).text
    unlocked.post("/admin/auth/user/", {"action": "delete_selected", "_selected_action": admin_user.pk, "post": "yes"})
    assert User.objects.count() == 1


def test_a_restore_brings_back_no_old_password_right_account_or_authenticator(admin_user):
    demoted, deleted = User.objects.create_superuser("demoted", password="leaked"), User.objects.create_user("gone")
    lost_phone = TOTPDevice.objects.create(user=admin_user)
    backed_up = [*User.objects.all(), TOTPDevice.objects.get()]
    demoted.set_password("a new one")
    demoted.is_staff = False
    demoted.save()
    deleted.delete()
    lost_phone.delete()
    User.objects.create_user("newcomer")
    access = present_access()

    User.objects.all().delete()
    for row in backed_up:
        row.save()
    reapply(access, same_desk=False)
    demoted.refresh_from_db()
    assert demoted.check_password("a new one") and not demoted.is_staff
    assert {user.username for user in User.objects.filter(is_active=True)} == {"admin", "demoted", "newcomer"}
    assert not TOTPDevice.objects.exists()


def test_a_deleted_account_stays_closed_when_the_database_is_lost(unlocked):
    member = User.objects.create_user("gone")
    unlocked.post(f"/admin/auth/user/{member.pk}/delete/", {"post": "yes"})
    access = Access(record_revocations())
    member.save()
    reapply(access, same_desk=True)
    assert [user.username for user in User.objects.filter(is_active=True)] == ["admin"]


def test_another_desks_backup_keeps_its_accounts(admin_user):
    access = present_access()
    User.objects.all().delete()
    User.objects.create_superuser("theirs")
    reapply(access, same_desk=False)
    assert User.objects.filter(is_active=True).count() == 2
