import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("books", "0003_one_account_each")]

    operations = [
        migrations.RemoveField("book", "cash"),
        migrations.RemoveConstraint("position", "one_position_per_name"),
        migrations.AlterField(
            "position",
            "account",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="positions", to="books.account"
            ),
        ),
        migrations.AddConstraint(
            "position", models.UniqueConstraint(fields=("account", "instrument"), name="one_position_per_account")
        ),
    ]
