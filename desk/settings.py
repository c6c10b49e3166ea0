"""Django's settings. What an operator may change comes from the environment; see docs/operating.md."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

from desk.home import data_folder, secret_key
from research.core import calendar

DESK_HOME = data_folder()
env = environ.Env()
calendar.cache_folder = DESK_HOME / "cache"

# A wheel carries the templates and styles inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = secret_key(DESK_HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("DESK_ALLOWED_HOSTS", default=[])]
# Setting this says that a TLS proxy is in front. Only then is its X-Forwarded-Proto header believed.
if _PUBLIC_URL := env.str("DESK_PUBLIC_URL", "").rstrip("/"):
    ALLOWED_HOSTS.append(urlsplit(_PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [_PUBLIC_URL]
if _PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(_PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Browsers share cookies between ports, so the sample desk and the user's own would sign each other out.
SESSION_COOKIE_NAME = "sample_sessionid" if DESK_HOME.name == "sample" else "sessionid"
MODEL_ENVIRONMENT = {
    name: env.ENVIRON.get(name, "").strip()
    for name in (
        "DESK_MODEL",
        "DESK_MODEL_URL",
        "DESK_MODEL_KEY",
        "DESK_MODEL_PRICE",
        "ANTHROPIC_API_KEY",
        "OPENAI_API_KEY",
    )
}

INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig",  # The routes load the admin's pages, which no command needs.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django_q",
    "research.market",
    "research.companies",
    "research.documents",
    "research.books",
    "research.feed",
    "research.sync",
    "research.calls",
    "research.theses",
    "research.briefs",
    "research.decisions",
    "research.analysts",
    "research.notes",
    "researchers.engine",
    "researchers.consult",
    "researchers.deep",
    "researchers.digest",
    "desk.delivery",
    "desk.accounts",
    "desk.jobs",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "desk.web.stale_tabs.SignInFirstMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "desk.web.stale_tabs.FreshPagesMiddleware",
    "desk.web.errors.DeskErrorMiddleware",
    "desk.web.owners_zone.OwnersZoneMiddleware",
    "desk.web.open_book.OpenBookMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "desk.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["desk.web.filters"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "desk.web.frame.frame",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": str(DESK_HOME / "desk.sqlite3"),
    # Taking the write lock at BEGIN is what keeps several processes from "database is locked".
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "cached_statements": 1000,  # A brief uses more than the usual 128 in turn, so none would be used twice.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;",
    },
}
DATABASES: dict[str, Any] = {"default": env.db() if env.str("DATABASE_URL", "") else _SQLITE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DAILY_BACKUPS = max(0, env.int("DESK_DAILY_BACKUPS", 7))
TIME_ZONE = "America/Chicago"
USE_I18N = False

WORKERS = max(1, env.int("DESK_WORKERS", 3))
WORKER_TASK = "desk.worker.tasks.take"
# One attempt and a long lease: our own rows decide what runs, and a redelivered task finds its row claimed.
Q_CLUSTER: dict[str, Any] = {
    "name": "desk",
    "label": "Queue",
    "workers": WORKERS + 2,  # Kept back for scheduled briefs and deliveries.
    "timeout": 2 * 3600,
    "retry": 6 * 3600,
    "max_attempts": 1,
    "ack_failures": True,
    "scheduler": False,
    "queue_limit": 1,
    "save_limit": -1,
    "log_level": "WARNING",
    **({"redis": env.str("REDIS_URL")} if env.str("REDIS_URL", "") else {"orm": "default"}),
}

CSRF_FAILURE_VIEW = "desk.web.stale_tabs.form_expired"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "desk"
LOGOUT_REDIRECT_URL = "sign_in"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
# Behind a proxy every visitor has one address, so the lock is by account.
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"storage": {"()": "research.core.storage.StorageFaultsAsSentences"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["storage"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "axes": {"level": "WARNING"}},
}
