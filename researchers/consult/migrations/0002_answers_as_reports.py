"""An answer was parts that cited sources by number. It becomes a report, whose blocks hold their sources."""

from typing import Any

from django.db import migrations


def _section(part: dict[str, Any], sources: list[dict[str, Any]]) -> dict[str, Any]:
    def cited(numbers: list[int]) -> list[dict[str, Any]]:
        return [sources[number - 1] for number in numbers]

    blocks = [
        *({**point, "kind": "claim", "sources": cited(point["sources"])} for point in part["points"]),
        *({"kind": "remark", "text": text, "style": "warning"} for text in part["lacks"]),
        *({**each, "kind": "excerpt", "source": sources[each["source"] - 1]} for each in part["quotations"]),
        *([{"kind": "sources", "sources": cited(part["listed"])}] if part["listed"] else []),
        *([{"kind": "plot", "chart": part["chart"]}] if part["chart"] else []),
        *({**table, "kind": "table", "sources": list(map(cited, table["sources"]))} for table in part["tables"]),
    ]
    return {"heading": part["title"], "note": part["period"], "key": part["agent"], "blocks": blocks}


def as_reports(apps: Any, schema_editor: Any) -> None:
    exchanges = apps.get_model("consult", "Exchange").objects.using(schema_editor.connection.alias)
    for pk in list(exchanges.values_list("pk", flat=True)):
        answer = exchanges.values_list("answer", flat=True).get(pk=pk)
        if answer and "parts" in answer:
            parts, sources = answer.pop("parts"), answer.pop("sources")
            sections = [_section(part, sources) for part in parts]
            exchanges.filter(pk=pk).update(answer={**answer, "version": 1, "sections": sections})


class Migration(migrations.Migration):
    dependencies = [("consult", "0001_initial")]
    operations = [migrations.RunPython(as_reports)]
