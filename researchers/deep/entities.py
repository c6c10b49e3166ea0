"""What a study is about. A ticker counts only if one of the desk's sources knows it."""

from research.companies.names import display_name
from research.core.errors import DeskError
from research.core.symbols import BROAD_MARKET
from research.facts import Facts
from research.facts.fetching import fetch_for
from research.market.instruments import instrument_for
from research.market.models import Instrument
from researchers.deep.drafts import EntityDraft
from researchers.deep.outputs import Entity
from researchers.deep.scope import MOST_COMPANIES, StudyScope
from researchers.deep.vetting import wording

MOST_ENTITIES, MOST_TAGS = 12, 8


def fetch_figures(facts: Facts, asked: StudyScope, companies: list[Instrument]) -> None:
    """Prices and statements, the market to set them against, and whatever else the question's metrics need."""
    subjects = [*(facts.subject(each.symbol) for each in companies), *filter(None, [asked.holding])]
    if (
        asked.holding
        and asked.holding.is_book
        and (asked.topics or asked.fiscal_metrics or "price_to_earnings" in asked.metrics)
    ):
        subjects += map(facts.subject, list(facts.held)[:MOST_COMPANIES])
    fetch_for(facts, subjects, ["revenue", *asked.metrics])
    fetch_for(facts, [facts.subject(BROAD_MARKET)])


def entities_of(named: list[Instrument], drafted: list[EntityDraft]) -> tuple[list[Entity], list[Instrument]]:
    """The companies that the query names, then whatever the writer adds."""
    companies, others = list(named), []
    for each in drafted[:MOST_ENTITIES]:
        company = _listed(each.ticker)
        if company and company not in companies and len(companies) < MOST_COMPANIES:
            companies.append(company)
        elif company not in companies and (name := wording(each.name, 100)):
            others.append(Entity(name=name, type=wording(each.type, 30).lower() or "other"))
    entities = [Entity(name=display_name(each), type="company", ticker=each.symbol) for each in companies]
    by_name = {each.name.casefold(): each for each in entities}
    return [*entities, *(each for each in others if by_name.setdefault(each.name.casefold(), each) is each)], companies


def _listed(ticker: str | None) -> Instrument | None:
    try:
        return instrument_for(ticker) if ticker else None
    except DeskError:
        return None


def tags_of(drafted: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (wording(tag, 40).lower() for tag in drafted))))[:MOST_TAGS]
