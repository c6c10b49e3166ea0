"""A model that studies Nvidia on the real tape. It leaves demand open in the first round."""

import re

from tests.deep.script import Script, has_results
from tests.support.models import calls, ref_of, shown


def said(request, text, *cited):
    return {"text": text, "symbols": ["NVDA"], "sources": [ref_of(request, words) for words in cited]}


def first_story(request, text):
    return {"text": text, "symbols": ["NVDA"], "sources": re.findall(r"\[(S\d+)\] headline", shown(request))[:2]}


def again(request, text):
    """A finding that an earlier phase made, with the sources that it had."""
    cited = re.search(rf"{re.escape(text)}.*\(symbols: NVDA\) (.*)", shown(request))[1]
    return {"text": text, "symbols": ["NVDA"], "sources": re.findall(r"S\d+", cited)}


MARGIN = "Gross margin was 78.4% in the last quarter, against 64.6% a year earlier."
RIVALS = "AMD launched new AI chips."
DEMAND = "The press reports strong demand."


class NvidiaScript(Script):
    def context(self, request):
        findings = [said(request, "Revenue was $26.0 billion, up 262% on the year.", "revenue, Q1")]
        return calls("submit_context", tags=["margins"], entities=[{"name": "AMD", "ticker": "AMD"}], findings=findings)

    def scope(self, request):
        scope = [
            {"title": "The margin", "questions": ["Where is it against its record?"]},
            {"title": "Pressure on it", "questions": ["Are rivals catching up?", "Is demand holding?"]},
        ]
        return calls("submit_scope", goal="Judge the margin.", assumptions=["Gross margin is meant."], scope=scope)

    def d1(self, request):
        if not has_results(request):
            return calls("get_facts", subjects=["NVDA"], metrics=["gross margin"])
        return calls("submit_findings", findings=[said(request, MARGIN, "gross margin, Q1")])

    def r1(self, request):
        if not has_results(request):
            return calls("search_news", query="Nvidia rival chips")
        return calls("submit_findings", findings=[first_story(request, RIVALS) | {"question": "q2"}])

    def r2(self, request):
        if not has_results(request):
            return calls("search_news", query="Nvidia demand strong")
        return calls("submit_findings", findings=[first_story(request, DEMAND)])

    def synthesis(self, request):
        margin, rivals, demand = (again(request, text) for text in (MARGIN, RIVALS, DEMAND))
        return calls(
            "submit_synthesis",
            findings=[margin, demand],
            contradictions=[{"topic": "Whether pricing power will last", "one": demand, "other": rivals}],
            risks=[rivals],
            recommendations=[{"text": "Watch the gross margin in the next results."}],
        )

    def layout(self, request):
        sections = [
            {
                "heading": "The margin is at a record",
                "scope": ["s1"],
                "exhibits": ["NVDA.gross_margin", "NVDA.periods"],
            },
            {"heading": "Demand is strong, and rivals are arriving", "scope": ["s2"], "exhibits": ["NVDA.revenue"]},
        ]
        return calls("submit_layout", figures=["NVDA.gross_margin", "NVDA.revenue", "NVDA.close"], sections=sections)

    def report(self, request):
        sections = [
            {"section": "p1", "paragraphs": [again(request, MARGIN)]},
            {"section": "p2", "paragraphs": [again(request, DEMAND), again(request, RIVALS)]},
        ]
        summary = again(request, MARGIN) | {"text": "For now. Gross margin was 78% in the last quarter."}
        return calls("submit_report", summary=[summary], sections=sections)
