"""Which of a book's accounts a file is for."""

from dataclasses import dataclass, field
from decimal import Decimal

from research.books.models import Account, Book
from research.core import words
from research.core.errors import InputError, NotFoundError
from research.core.text import one_line

FIRST_ACCOUNT = "Main"
MAX_ACCOUNTS = 100
_SAME_ACCOUNT = 0.5
Quantities = dict[str, Decimal]  # By symbol, in today's shares.


class WhichAccountError(InputError):
    pass


@dataclass
class ImportTarget:
    account: Account  # Unsaved if it is new.
    replaces: bool  # Whether what the file lacks is removed.
    absorbs: list[Account] = field(default_factory=list)  # Others whose holdings the file also stands for.

    @property
    def accounts(self) -> list[Account]:
        return [self.account, *self.absorbs]


def find_account(book: Book, name: str) -> Account:
    if found := named(list(book.accounts.all()), name):
        return found
    raise NotFoundError(f"“{book}” has no account called “{one_line(name, 80)}”.")


def account_for(book: Book, name: str = "") -> Account:
    """The account of that name, made if need be. With no name, the book's first."""
    accounts, name = list(book.accounts.all()), one_line(name, 80)
    if found := named(accounts, name) if name else next(iter(accounts), None):
        return found
    _require_room(accounts)
    return book.accounts.create(name=name or FIRST_ACCOUNT)


def named(accounts: list[Account], name: str) -> Account | None:
    wanted = one_line(name, 80).casefold()
    by_name = (each for each in accounts if each.name.casefold() == wanted)
    by_label = (each for each in accounts if wanted and each.imported_as.casefold() == wanted)
    return next(by_name, None) or next(by_label, None)


def likeness(one: Quantities, other: Quantities) -> float:
    """The share of their names that both hold, with one held in the same quantity counting double."""
    shared = one.keys() & other.keys()
    return sum(1 + (one[name] == other[name]) for name in shared) / (len(one.keys() | other.keys()) or 1)


@dataclass
class Chooser:
    """`keep` is the user's word that the file is not the whole book."""

    book: Book
    accounts: list[Account]
    held: dict[int, Quantities]  # Only accounts that hold something, if only cash.
    keep: bool

    def chosen(self, name: str, labels: list[str]) -> ImportTarget:
        account = named(self.accounts, name) or self._new(one_line(name, 80))
        if len(labels) == 1 and labels[0] and named(self.accounts, labels[0]) in (None, account):
            account.imported_as = labels[0]
        return ImportTarget(account, replaces=not self.keep)

    def for_label(self, label: str, quantities: Quantities) -> ImportTarget:
        """An account that no file has named yet is taken over, so that its holdings are not counted twice."""
        if not (account := named(self.accounts, label)):
            account, score = self._likest([each for each in self._in_use if not each.imported_as], quantities)
            is_it = score > _SAME_ACCOUNT if self.keep else score > 0 or len(self.held) == 1
            account = account if account and is_it else self._new(label)
            account.name = label if account.name == FIRST_ACCOUNT else account.name
        account.imported_as = account.imported_as or label
        return self._statement_of(account)

    def unlabelled(self, quantities: Quantities, states_cash: bool) -> ImportTarget:
        account, score = self._likest(self._in_use, quantities)
        if account is None:
            return ImportTarget(self.accounts[0] if self.accounts else self._new(FIRST_ACCOUNT), replaces=True)
        if self.keep and quantities:
            if states_cash and score > _SAME_ACCOUNT:
                return self._statement_of(account)
            is_an_update = not states_cash and (score > 0 or len(self.held) == 1)
            return ImportTarget(account if is_an_update else self._new(self._free_name()), replaces=False)
        if len(self.held) == 1:
            return ImportTarget(account, replaces=not self.keep)
        if not score:
            raise WhichAccountError(
                f"The file names no account and is like none of {words.listed(map(str, self._in_use))}. "
                "Say which it replaces, or name a new one."
            )
        if likeness(quantities, self._whole_book()) > score:
            return ImportTarget(account, replaces=True, absorbs=[each for each in self._in_use if each != account])
        return ImportTarget(account, replaces=True)

    @property
    def _in_use(self) -> list[Account]:
        return [each for each in self.accounts if each.pk in self.held]

    def _statement_of(self, account: Account) -> ImportTarget:
        """Where the book has other accounts, they are what `keep` keeps: this one's sold names must still go."""
        return ImportTarget(account, replaces=not self.keep or bool(self.held.keys() - {account.pk}))

    def _likest(self, accounts: list[Account], quantities: Quantities) -> tuple[Account | None, float]:
        scored = [(each, likeness(quantities, self.held[each.pk])) for each in accounts]
        return max(scored, key=lambda pair: pair[1]) if scored else (None, 0.0)

    def _whole_book(self) -> Quantities:
        whole: Quantities = {}
        for quantities in self.held.values():
            for symbol, quantity in quantities.items():
                whole[symbol] = whole.get(symbol, Decimal(0)) + quantity
        return whole

    def _new(self, name: str) -> Account:
        _require_room(self.accounts)
        self.accounts.append(Account(book=self.book, name=name))
        return self.accounts[-1]

    def _free_name(self) -> str:
        names = (f"Account {number}" for number in range(len(self.accounts) + 1, 3 * MAX_ACCOUNTS))
        return next(name for name in names if not named(self.accounts, name))


def _require_room(accounts: list[Account]) -> None:
    if len(accounts) >= MAX_ACCOUNTS:
        raise InputError(f"A book has at most {MAX_ACCOUNTS} accounts. Name one account to put these holdings in.")
