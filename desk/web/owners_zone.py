"""Have Django's own date filters, forms and admin site keep the owner's time too."""

from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from desk.web.frame import frame_of


class OwnersZoneMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> None:
        if request.user.is_authenticated:
            timezone.activate(frame_of(request).state.zone)
