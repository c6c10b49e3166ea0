from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("companies", "0001_initial")]

    operations = [
        migrations.RenameModel("Fact", "FiledFigure"),
        migrations.AlterField(
            "filedfigure",
            "instrument",
            models.ForeignKey(
                db_index=False, on_delete=models.CASCADE, related_name="filed_figures", to="market.instrument"
            ),
        ),
    ]
