from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def queue_items(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """The desk gives a story to whatever waits for one when it next starts or fetches."""
    editor.execute(
        "INSERT INTO feed_storyitem (item_id, site, origin, genre, kind, direction, is_denial, terms) "
        "SELECT id, '', '', '', '', 0, false, '' FROM feed_item WHERE kind IN ('headline', 'filing', 'rating')"
    )


class Migration(migrations.Migration):
    dependencies = [("feed", "0002_stories")]
    operations = [migrations.RunPython(queue_items, migrations.RunPython.noop)]
