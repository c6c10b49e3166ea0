from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("companies", "0002_filed_figure"), ("documents", "0003_stored_text")]

    operations = [
        migrations.DeleteModel(name="Document"),
        migrations.DeleteModel(name="Speech"),
        migrations.DeleteModel(name="Transcript"),
    ]
