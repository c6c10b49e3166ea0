from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("deep", "0002_study_book")]

    operations = [migrations.RemoveField(model_name="study", name="holder")]
