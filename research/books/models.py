"""A book's tables hold it as it last stood. Write them only through `changes.record`, which keeps the way back."""

from django.core.validators import MinValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Lower

from research.books.holdings import CURRENCY
from research.core.symbols import BROAD_MARKET
from research.market.models import Instrument, amount_field

_is_currency = RegexValidator(CURRENCY, "Write a currency as its code, such as USD, or GBp for pence.")


class Book(models.Model):
    name = models.CharField(max_length=80)
    currency = models.CharField("base currency", max_length=3, default="USD")
    benchmark = models.CharField(max_length=24, default=BROAD_MARKET)
    created_at = models.DateTimeField()
    opened_at = models.DateTimeField(
        null=True, editable=False, help_text="The first record of a holding. Earlier figures assume that day's."
    )

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="book_names_differ")]

    def __str__(self) -> str:
        return self.name

    def instruments(self) -> list[Instrument]:
        """Held and watched."""
        held, watched = self.positions.values("instrument"), self.watchlist.values("instrument")
        return list(Instrument.objects.filter(models.Q(pk__in=held) | models.Q(pk__in=watched)))

    def currencies(self) -> set[str]:
        pairs = self.positions.values_list("instrument__currency", "cost_currency").distinct()
        others = self.balances.values_list("currency").union(self.unpriced.values_list("currency"))
        return {each for row in (*pairs, *others) for each in row if each}


class Account(models.Model):
    """It outlives its holdings, since the book's history names it."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="accounts")
    name = models.CharField(max_length=80)
    imported_as = models.CharField(max_length=80, blank=True, help_text="What the broker's file calls it.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("book", Lower("name"), name="account_names_differ")]

    def __str__(self) -> str:
        return self.name


class Position(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="positions")
    account = models.ForeignKey(Account, models.CASCADE, related_name="positions")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="positions")
    quantity = amount_field(help_text="Negative for a short.")
    quantity_at = models.DateTimeField(help_text="The quantity is in the shares of this instant.")
    cost = amount_field(
        null=True, blank=True, validators=[MinValueValidator(0)], help_text="The total, which no split changes."
    )
    cost_currency = models.CharField(
        max_length=3, blank=True, validators=[_is_currency], help_text="Blank: the listing's own."
    )
    imported_as = models.CharField(
        max_length=100,
        blank=True,
        help_text="The ISIN or name in the user's file, so that it is asked about only once.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account", "instrument"], name="one_position_per_account"),
            models.CheckConstraint(condition=~models.Q(quantity=0), name="position_is_not_empty"),
        ]

    def __str__(self) -> str:
        return f"{self.instrument} in {self.book}"

    @property
    def paid_in(self) -> str:
        return self.cost_currency or self.instrument.currency


class CashBalance(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="balances")
    account = models.ForeignKey(Account, models.CASCADE, related_name="balances")
    currency = models.CharField(max_length=3, validators=[_is_currency])
    amount = amount_field(help_text="Negative for a loan.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "currency"], name="one_balance_per_currency")]

    def __str__(self) -> str:
        return f"{self.currency} cash in {self.book}"


class UnpricedAsset(models.Model):
    """An option, a bond or a fund that no source prices. It counts at the value that its file gave."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="unpriced")
    account = models.ForeignKey(Account, models.CASCADE, related_name="unpriced")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, default="other")
    quantity = amount_field(null=True, blank=True)
    value = amount_field(help_text="Of the whole holding. Negative for a short.")
    currency = models.CharField(max_length=3, validators=[_is_currency])
    valued_on = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "name"], name="one_asset_per_name")]

    def __str__(self) -> str:
        return self.name


class WatchlistEntry(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="watchlist")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="watchlist_entries")

    class Meta:
        verbose_name_plural = "watchlist entries"
        constraints = [models.UniqueConstraint(fields=["book", "instrument"], name="one_entry_per_name")]

    def __str__(self) -> str:
        return f"{self.instrument} for {self.book}"


class BookChange(models.Model):
    """One edit or import. A change that was undone stays listed, and counts in no figure."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="changes")
    at = models.DateTimeField(help_text="In market time.")
    summary = models.CharField(max_length=300)
    details = models.TextField(blank=True, help_text="One line for each thing that changed.")
    entries = models.JSONField(help_text="Each row's values before and after.")
    undone_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-at", "-pk"]
        indexes = [models.Index(fields=["book", "at"], name="changes_by_time")]

    def __str__(self) -> str:
        return self.summary


class BookNote(models.Model):
    """Something the user wants the Researcher to remember."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="notes")
    text = models.TextField()
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.text[:60]


class Layout(models.Model):
    """The user's answers about one broker's layout."""

    fingerprint = models.CharField(max_length=64, primary_key=True, help_text="Of its headings.")
    choices = models.JSONField()

    def __str__(self) -> str:
        return self.fingerprint
