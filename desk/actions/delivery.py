"""Say where briefs, fired triggers and failed runs go. For staff only: a destination receives the book's contents."""

from datetime import datetime
from uuid import uuid4

from django.db import transaction
from pydantic import Field, SecretStr

from desk.delivery import outbox
from desk.delivery.models import USUAL_TOPICS, Destination, Message, Progress, Topic
from desk.delivery.news import post_news
from desk.delivery.service import Service
from desk.jobs.delivery import send_due
from research.core import clock
from research.core.errors import InputError, NotFoundError, RefusedError
from research.core.shapes import Shape
from research.core.text import one_line
from research.market.clock import market_now
from research.market.secrets import secret, set_secret

MAX_DESTINATIONS, MAX_URL = 20, 2000
TEST_TEXT = "Delivery works. These should read exactly as typed: *ST, AT&T, a_b, <5%."


class DestinationChange(Shape):
    id: int | None = Field(None, description="None adds a destination.")
    url: SecretStr = Field(
        SecretStr(""), max_length=MAX_URL, description="A webhook or apprise URL. Empty keeps the one it has."
    )
    name: str = Field("", max_length=80)
    topics: list[Topic] = USUAL_TOPICS
    desk_url: str = Field("", max_length=300, description="Where the desk is open, for links back to it.")


class DestinationOut(Shape):
    id: int
    name: str
    service: str
    topics: list[Topic]


class MessageOut(Shape):
    id: int
    title: str
    status: Progress
    parts_sent: int
    attempts: int
    error: str
    sent_at: datetime | None


class Delivered(Shape):
    sent: int
    failures: list[str]


def list_destinations() -> list[DestinationOut]:
    return [DestinationOut.model_validate(each) for each in Destination.objects.all()]


def save_destination(change: DestinationChange) -> DestinationOut:
    """Only what happens from now on is sent, to a new destination or on a newly chosen topic."""
    url = change.url.get_secret_value().strip()
    service = _checked(url, change.id) if url or change.id is None else None
    with transaction.atomic():
        destination = Destination(secret_tag=uuid4().hex) if change.id is None else _find(change.id)
        if change.id is None and Destination.objects.count() >= MAX_DESTINATIONS:
            raise RefusedError(f"A desk has at most {MAX_DESTINATIONS} destinations. Remove one first.")
        if change.id is None or set(change.topics) - set(destination.topics):
            destination.listening_since, destination.triggers_since = clock.wall_now(), market_now()
        destination.service = service.name[:80] if service else destination.service
        destination.name = one_line(change.name, 80) or destination.service
        destination.topics = [topic for topic in Topic if topic in change.topics]
        destination.desk_url = change.desk_url or destination.desk_url
        destination.save()
        if url:
            set_secret(destination.secret_name, url)
    return DestinationOut.model_validate(destination)


def _checked(url: str, pk: int | None) -> Service:
    if not url or not url.isprintable() or url.count("://") > 1 + url.count("=http"):
        raise InputError("Give one URL, on one line.")
    for other in Destination.objects.all():
        if other.pk != pk and secret(other.secret_name) == url:
            raise RefusedError(f"“{other}” already has that URL, and every message would arrive twice.")
    return Service(url)


def remove_destination(pk: int) -> None:
    destination = _find(pk)
    set_secret(destination.secret_name, "")
    destination.delete()


def send_test(pk: int) -> MessageOut:
    """Sent now, in this process, and not retried."""
    message = outbox.post(_find(pk), f"test:{uuid4()}", "A test from Research Desk", TEST_TEXT)
    return MessageOut.model_validate(outbox.send(message, retry_later=False))


def retry_message(pk: int) -> MessageOut:
    """Sent now, from the first part that the service has not confirmed."""
    if (message := Message.objects.filter(pk=pk).first()) is None:
        raise NotFoundError("There is no such message.")
    outbox.make_due(pk)
    return MessageOut.model_validate(outbox.send(message, retry_later=message.status == Progress.WAITING))


def deliver_now() -> Delivered:
    outbox.tidy()
    post_news()
    tried = send_due()
    failures = [f"{each.destination}: {each.error}" for each in tried if each.needs_attention]
    return Delivered(sent=sum(each.status == Progress.SENT for each in tried), failures=failures)


def undelivered_count() -> int:
    """Messages other than tests whose last try failed."""
    failing = Message.objects.exclude(error="").exclude(key__startswith="test:")
    return failing.filter(created_at__gt=clock.wall_now() - outbox.SHOWN_AS_FAILING).count()


def _find(pk: int) -> Destination:
    if destination := Destination.objects.filter(pk=pk).first():
        return destination
    raise NotFoundError("There is no such destination.")
