from typing import Any

from django.db import migrations, models


def read_figures_again(apps: Any, _: Any) -> None:
    """More tags are read now, and some of them decide which revenue is the total."""
    apps.get_model("sync", "Fetch").objects.filter(kind="facts").update(edition="fewer tags")


class Migration(migrations.Migration):
    dependencies = [("market", "0003_tell_splits_from_factors")]

    operations = [
        migrations.AddField("corporateaction", "old_symbol", models.CharField(max_length=24, blank=True)),
        migrations.AddField(
            "instrument",
            "learned_holidays",
            models.TextField(
                blank=True, help_text="Days that its calendar has as sessions, and on which nothing traded."
            ),
        ),
        migrations.RunPython(read_figures_again),
    ]
