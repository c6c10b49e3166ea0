"""Fictional documents: HTML as EDGAR has it, and PDFs."""

import gzip

BREAK = '<hr style="page-break-after:always">'


def bold(text):
    return f'<div><span style="font-weight:700">{text}</span></div>'


def paragraph(text):
    return f"<div><span>{text}</span></div>"


def table(headings, rows):
    """Each column is three cells, as in a filing. A heading is its text and the number of columns that it spans."""

    def amount(text):
        sign, closing = "$" * text.startswith("$"), text[-1:] if text[-1:] in (")", "%") else ""
        return f"<td>{sign}</td><td>{text.removeprefix(sign).removesuffix(closing)}</td><td>{closing}</td>"

    head = ["<td></td>" + "".join(f'<td colspan="{3 * span}">{text}</td>' for text, span in row) for row in headings]
    body = [f"<td>{label}</td>" + "".join(map(amount, cells)) for label, *cells in rows]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in [*head, *body]) + "</table>"


def html(*parts):
    return f"<html><head><title>x</title></head><body>{''.join(parts)}</body></html>"


def add_document(tape, accepted_at, form, content, items="", accession=None, symbol="ACME", ending="htm", **more):
    """Returns the accession number, which a filing's exhibits share."""
    number = len(tape.tables["documents"])
    accession, path = accession or f"0000000002-24-{number:06}", f"documents/{number}.{ending}.gz"
    (tape.folder / "documents").mkdir(exist_ok=True)
    (tape.folder / path).write_bytes(gzip.compress(content.encode()))
    row = {"symbol": symbol, "form": form, "filing_date": accepted_at[:10], "accession": accession, "items": items}
    hour = accepted_at if len(accepted_at) > 10 else ""
    tape.add("documents", **row, accepted_at=hour, url=f"https://filings.example/{number}", path=path, **more)
    return accession


def annual_report(risks=(("A failed launch could ground our fleet.", "Regulators may stop all flights for months."),)):
    years = [[("2023", 1), ("2022", 1)]]
    cash = [
        ("Net income", "$100", "$80"),
        ("Depreciation and amortization", "40", "35"),
        ("Inventories", "(12)", "(9)"),
        ("Net cash provided by operating activities", "128", "106"),
        ("Purchases of property and equipment", "(57)", "(44)"),
        ("Net cash used in investing activities", "(57)", "(44)"),
        ("Repayment of debt", "(10)", "—"),
        ("Net cash used in financing activities", "(10)", "—"),
    ]
    return html(
        table([], [("Item 1. Business", "2"), ("Item 1A. Risk Factors", "3")]),
        BREAK,
        bold("Item 1. Business"),
        paragraph("Acme builds reusable rockets, and needs a great deal of capital to do so."),
        BREAK,
        bold("ITEM 1A. RISK FACTORS"),
        *(bold(title) + paragraph(text) for title, text in risks),
        BREAK,
        bold("Item 8. Financial Statements"),
        bold("Consolidated Statements of Cash Flows"),
        table(years, cash),
    )


def pdf(*pages, trailer=""):
    """A page is its lines, or None for a picture."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        drawn = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
        if lines is not None:
            drawn = "BT /F 10 Tf 14 TL 40 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents {} 0 R>>"
        objects += [page.format(len(objects) + 2), f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream"]
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects), 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def release(revenue=300, outlook="", prose="", quarter="second", ends="March 31", before=240):
    """ACME's, in millions. Its costs are 60% of revenue, and it has 20 million shares."""

    def row(label, share, sign=""):
        return label, *(f"{sign}{each * share:,.0f}" for each in (revenue, before, 2 * revenue, 2 * before))

    headings = [
        [("Three Months Ended", 2), ("Six Months Ended", 2)],
        [(f"{ends}, {year}", 1) for year in (2024, 2023) * 2],
    ]
    rows = [
        row("Launches", 0.8, "$"),
        row("Engines", 0.2),
        row("Total revenue", 1),
        row("Cost of revenue", 0.6),
        row("Gross profit", 0.4),
        row("Operating expenses", 0.25),
        row("Operating income", 0.15),
        row("Income tax", 0.05),
        row("Net income", 0.1),
        ("Net income per share:", "", "", "", ""),
        ("Diluted", *(f"${each / 200:.2f}" for each in (revenue, before, 2 * revenue, 2 * before))),
        ("Diluted shares", "20", "20", "20", "20"),
    ]
    return html(
        bold(f"Acme Reports {quarter.title()} Quarter Fiscal 2024 Results"),
        paragraph(prose or f"Revenue was ${revenue} million."),
        outlook,
        bold("Statements of Income"),
        paragraph("(In millions, except per share data)"),
        table(headings, rows),
    )


def add_release(tape, accepted_at, content, symbol="ACME"):
    body = html(bold("Item 2.02 Results of Operations"), paragraph("A press release is attached as Exhibit 99.1."))
    accession = add_document(tape, accepted_at, "8-K", body, "2.02,9.01", symbol=symbol)
    return add_document(tape, accepted_at, "EX-99.1", content, accession=accession, symbol=symbol)


def form_4(code, shares, held=50_000, plan="0", note="", cik=1):
    """At $100 a share."""

    def tags(path, content):
        for name in reversed(path.split("/")):
            content = f"<{name}>{content}</{name}>"
        return content

    amounts = tags("transactionShares/value", shares) + tags("transactionPricePerShare/value", 100)
    row = (
        tags("transactionDate/value", "2024-05-13")
        + tags("transactionCoding", tags("transactionCode", code) + '<footnoteId id="F1"/>')
        + tags("transactionAmounts", amounts)
        + tags("postTransactionAmounts/sharesOwnedFollowingTransaction/value", held)
    )
    owner = tags("reportingOwnerId/rptOwnerName", "LOVELL ADA") + tags("reportingOwnerRelationship/officerTitle", "CEO")
    parts = (
        tags("issuer/issuerCik", f"{cik:010}"),
        tags("reportingOwner", owner),
        tags("aff10b5One", plan),
        tags("nonDerivativeTable/nonDerivativeTransaction", row),
        tags("footnotes", f'<footnote id="F1">{note}</footnote>'),
    )
    return tags("ownershipDocument", "".join(parts))
