from django.contrib import admin
from django_q import admin as queue_admin

from desk.jobs.models import BookHours, Job, ScheduleSwitch
from research.admin import ReadOnly

# django-q's own pages would let staff run any function, and so get round the code that guards the limits.
for model in (queue_admin.Schedule, queue_admin.OrmQ, queue_admin.Success, queue_admin.Failure):
    if admin.site.is_registered(model):
        admin.site.unregister(model)


@admin.register(Job)
class JobAdmin(ReadOnly):
    list_display = ["__str__", "status", "created_at", "finished_at", "error"]
    list_filter = ["status", "kind"]
    search_fields = ["key", "error"]


@admin.register(ScheduleSwitch)
class ScheduleSwitchAdmin(ReadOnly):
    list_display = ["__str__", "changed_at", "changed_by"]


@admin.register(BookHours)
class BookHoursAdmin(ReadOnly):
    list_display = ["book", "morning", "midday", "zone", "market"]
