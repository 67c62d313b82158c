"""Serves Django's admin over a small library, keeping its data in the folder given, and prints its address.

The login is ada, with the password "correct horse". Emptying FOLDER/logins expires every login.
"""

import secrets
import sys
from pathlib import Path

import django
from django.conf import settings

folder = Path(sys.argv[1])
(folder / "logins").mkdir(parents=True)
contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
settings.configure(
    DEBUG=True,
    SECRET_KEY=secrets.token_hex(),
    ROOT_URLCONF="library.urls",
    INSTALLED_APPS=[*(f"django.contrib.{app}" for app in contrib), "library"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db.sqlite3"}},
    MIGRATION_MODULES=dict.fromkeys(contrib),
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    SESSION_ENGINE="django.contrib.sessions.backends.file",
    SESSION_FILE_PATH=folder / "logins",
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    MEDIA_ROOT=folder / "media",
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
)
django.setup()

# These can be imported only once Django is set up.
from django.contrib.auth.models import User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from library.models import Book

call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_superuser("ada", password="correct horse")
Book.objects.bulk_create(Book(title=title) for title in ["Emma", "Middlemarch"])
application = StaticFilesHandler(get_wsgi_application())
run("127.0.0.1", 0, application, threading=True, on_bind=lambda port: print(f"http://127.0.0.1:{port}", flush=True))
