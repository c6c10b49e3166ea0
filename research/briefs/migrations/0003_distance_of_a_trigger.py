from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("briefs", "0002_claim_details")]

    operations = [
        migrations.AddField(
            model_name="watchitem",
            name="distance",
            field=models.FloatField(blank=True, help_text="Of a price level from the brief's last close.", null=True),
        ),
    ]
