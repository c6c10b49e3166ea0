"""The chosen model becomes a saved connection. Its key stays where it is: an empty tag gives the name that it has."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

MOVED = ("provider", "name", "url", "effort", "price_in", "price_out", "context_tokens")


def save_as_connection(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    connections = apps.get_model("engine", "Connection").objects.using(database)
    for chosen in apps.get_model("engine", "ChosenModel").objects.using(database).exclude(provider="builtin"):
        chosen.connection = connections.create(**{name: getattr(chosen, name) for name in MOVED})
        chosen.save()
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # It alters no table that has checks pending.


class Migration(migrations.Migration):
    dependencies = [("engine", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("provider", models.CharField(max_length=20)),
                ("name", models.CharField(max_length=150)),
                (
                    "url",
                    models.CharField(blank=True, help_text="Empty for the provider's usual address.", max_length=500),
                ),
                (
                    "key_tag",
                    models.CharField(
                        blank=True, help_text="With the address, names its key in the secrets file.", max_length=32
                    ),
                ),
                ("effort", models.CharField(blank=True, max_length=10)),
                (
                    "price_in",
                    models.DecimalField(
                        blank=True, decimal_places=8, help_text="Dollars per million tokens.", max_digits=14, null=True
                    ),
                ),
                ("price_out", models.DecimalField(blank=True, decimal_places=8, max_digits=14, null=True)),
                ("context_tokens", models.PositiveIntegerField(blank=True, null=True)),
            ],
            options={"ordering": ["pk"]},
        ),
        migrations.AddField(
            model_name="chosenmodel",
            name="connection",
            field=models.ForeignKey(
                blank=True,
                help_text="Empty for the built-in Researcher.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="engine.connection",
            ),
        ),
        migrations.RunPython(save_as_connection),
        *(migrations.RemoveField(model_name="chosenmodel", name=name) for name in MOVED),
    ]
