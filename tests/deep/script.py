"""A company with a record, and a model that studies it in two rounds."""

import html
import re
from collections import Counter

from tests.support.models import calls, ref_of, shown

QUESTION = "Is Acme Rockets' margin sustainable?"
# Start, end, filed, fiscal year and quarter, then revenue, gross profit and operating income in millions, and EPS.
QUARTERS = [
    ("2023-01-01", "2023-03-31", "2023-05-01", 2023, "Q1", 1000, 400, 100, "1.00"),
    ("2023-04-01", "2023-06-30", "2023-08-01", 2023, "Q2", 1100, 462, 150, "1.10"),
    ("2023-07-01", "2023-09-30", "2023-11-01", 2023, "Q3", 1200, 528, 200, "1.20"),
    ("2023-10-01", "2023-12-31", "2024-02-01", 2023, "FY", 1300, 598, 250, "1.30"),
    ("2024-01-01", "2024-03-31", "2024-05-01", 2024, "Q1", 1500, 750, 300, "1.40"),
    ("2024-04-01", "2024-06-30", "2024-08-01", 2024, "Q2", 1900, 1330, 900, "3.00"),
]


def stock_the_tape(tape):
    for start, end, filed, year, quarter, revenue, gross, operating, eps in QUARTERS:
        tape.filing(f"{filed}T20:30:00Z", form="10-Q", items="")
        row = {"symbol": "ACME", "start": start, "end": end, "fy": year, "fp": quarter, "form": "10-Q", "filed": filed}
        row["accession"] = tape.tables["filings"][-1]["accession"]
        for tag, value in (("Revenues", revenue), ("GrossProfit", gross), ("OperatingIncomeLoss", operating)):
            tape.add("facts", **row, tag=tag, unit="USD", value=value * 10**6)
        tape.add("facts", **row, tag="EarningsPerShareDiluted", unit="USD/shares", value=eps)
    story(tape, "2024-05-02", "Acme Rockets margin hits a record as revenue reaches $1.5 billion", "ledger.example")
    story(tape, "2024-05-06", "Acme Rockets rival cuts launch prices by 20%", "orbit.example")
    story(tape, "2024-05-08", "Acme Rockets says launch prices are holding", "wire.example")
    story(tape, "2024-05-20", "Acme Rockets margin warning stuns investors", "wire.example")
    return tape


def story(tape, day, title, publisher="wire.example", summary=""):
    url = f"https://{publisher}/{len(tape.tables['headlines'])}"
    row = {"symbols": "ACME", "title": title, "summary": summary, "publisher": publisher, "url": url}
    return tape.add("headlines", published_at=f"{day}T14:00:00Z", **row)


def text_of(page):
    """What a reader sees where the styles are lost."""
    body = re.sub(r"(?s)<figure.*?</figure>", "", page.partition("<body>")[2])
    body = re.sub(r"<[^>]*>", "", re.sub(r"</(?:h\d|li|p)>", " ", body))
    return " ".join(html.unescape(body).split())


def line(request, text, *cited):
    return {"text": text, "symbols": ["ACME"], "sources": [ref_of(request, words) for words in cited]}


def has_results(request):
    return any(message["role"] == "tool" for message in request["messages"])


class Script:
    """Answers by conversation, since tasks arrive in any order. Put a reply in `instead` to replace one."""

    def __init__(self, model):
        self.model, self.instead, self.asked = model, {}, Counter()
        model.script(self.reply)

    def reply(self, request):
        task = re.search(r"# Task (\w+)", shown(request))
        name = task[1] if task else request["tools"][-1]["function"]["name"].removeprefix("submit_")
        self.asked[name] += 1
        step = self.instead.get(name) or self.instead.get(task and "any task") or getattr(self, name)
        return step(request) if callable(step) else step

    def context(self, request):
        entities = [{"name": "Acme", "ticker": "ACME"}, {"name": "Zed Launch", "ticker": "ZZZZ"}]
        findings = [line(request, "Revenue grew 50.0% on the year.", "revenue, Q1")]
        return calls("submit_context", tags=["Margins", "launch prices"], entities=entities, findings=findings)

    def scope(self, request):
        scope = [
            {"title": "The margin", "questions": ["Where is it now?"]},
            {"title": "Competition", "questions": ["Are rivals cutting prices?", "What does Acme say?"]},
        ]
        return calls("submit_scope", goal="Judge the margin.", assumptions=["Gross margin is meant."], scope=scope)

    def plan(self, request):
        tasks = [
            {"kind": "data", "scope": "s1", "goal": "Measure"},
            {"kind": "research", "scope": "s2", "goal": "Read"},
        ]
        return calls("submit_plan", tasks=tasks)

    def d1(self, request):
        if not has_results(request):
            return calls("get_facts", subjects=["ACME"], metrics=["gross margin"])
        found = line(request, "Gross margin was 50.0%, up from 40.0%.", "gross margin, Q1")
        return calls("submit_findings", findings=[found | {"question": "q1"}])

    def r1(self, request):
        if not has_results(request):
            return calls("search_news", query="Acme rival prices")
        found = line(request, "A rival cut launch prices by 20%.", "rival cuts")
        return calls("submit_findings", findings=[found | {"question": "q2"}], gaps=["No statement from Acme."])

    def r2(self, request):
        if not has_results(request):
            return calls("search_news", query="Acme prices holding")
        return calls("submit_findings", findings=[line(request, "Acme says its prices hold.", "are holding")])

    def synthesis(self, request):
        both = "are holding" in shown(request)
        cut, held = (line(request, words, words) for words in ("rival cuts", "are holding" if both else "10-Q"))
        return calls(
            "submit_synthesis",
            findings=[line(request, "A 50% margin meets a 20% price cut.", "10-Q", "rival cuts")],
            contradictions=[{"topic": "Launch prices", "one": cut, "other": held}] if both else [],
            risks=[line(request, "A price war.", "rival cuts")],
            recommendations=[line(request, "Watch the next quarter's margin.")],
        )

    def layout(self, request):
        sections = [
            {"heading": "Rivals are pressing", "scope": ["s2"]},
            {"heading": "The margin is at a high", "scope": ["s1"], "exhibits": ["ACME.gross_margin", "made-up"]},
        ]
        return calls("submit_layout", figures=["ACME.gross_margin", "ACME.close"], sections=sections)

    def report(self, request):
        sections = [
            {"section": "p1", "paragraphs": [line(request, "Prices fell 20% elsewhere.", "rival cuts")]},
            {"section": "p2", "paragraphs": [line(request, "Gross margin rose to 50.0% from 40.0%.", "10-Q")]},
        ]
        summary = [line(request, "Probably not, with gross margin at 50%.", "10-Q")]
        return calls("submit_report", summary=summary, sections=sections)


def study(query=QUESTION, **options):
    from desk.actions import deep

    return deep.work_study(deep.prepare_study(deep.StudyRequest(query=query, **options)).id)


def resume(pk, **options):
    from desk.actions import deep

    return deep.work_study(deep.prepare_study(deep.Resumption(study=pk, **options)).id)


def report_of(done):
    from desk.actions import deep

    return text_of(deep.study_report(done.id))
