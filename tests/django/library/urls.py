from django.conf import settings
from django.contrib import admin
from django.http import FileResponse
from django.urls import path

from .models import Book


def attachment(request, name):
    return FileResponse(open(settings.MEDIA_ROOT / name, "rb"), as_attachment=True)


admin.site.register(Book, search_fields=["title"])
urlpatterns = [path("admin/", admin.site.urls), path("media/<name>", admin.site.admin_view(attachment))]
