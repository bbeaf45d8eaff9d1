import os
import re
from datetime import timedelta
from pathlib import Path
from typing import Any

import dj_database_url

from extraction.errors import InputError
from extraction.text import vector_cache
from ieweb.home import prepare_home, secret_key, sqlite_file

HOME = prepare_home()
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent  # a wheel, or the checkout

DEBUG = False
SECRET_KEY = os.environ.get("IEWEB_SECRET_KEY") or secret_key(HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("IEWEB_HOSTS", "").replace(",", " ").split()]
PUBLIC_URL = os.environ.get("IEWEB_URL", "").rstrip("/")
if PUBLIC_URL:
    if not (_public := re.fullmatch(r"https://([^/:]+)(:\d+)?", PUBLIC_URL)):
        raise InputError("IEWEB_URL is where browsers reach the proxy, such as https://ieweb.example.org.")
    ALLOWED_HOSTS.append(_public[1])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3_600
ROOT_URLCONF = "ieweb.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "template_partials",
    "annotate",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotate.views.access.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "builtins": [
                "annotate.views.filters",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
MEDIA_ROOT = Path(os.environ.get("IEWEB_FILES") or HOME / "files").expanduser().resolve()
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000
MAX_REQUEST_BYTES = 1_000_000_000


def _database() -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
            raise InputError("DATABASE_URL must start with postgresql:// or sqlite://.")
        database: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    else:
        database = {"ENGINE": "django.db.backends.sqlite3", "NAME": sqlite_file(HOME / "ieweb.sqlite3")}
    sqlite = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-16000",
    }
    postgresql = {"pool": {"min_size": 1, "max_size": 16, "timeout": 10}}
    database["OPTIONS"] = (sqlite if "sqlite" in database["ENGINE"] else postgresql) | database.get("OPTIONS", {})
    return database


DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "annotate.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # so that no one elsewhere can lock a colleague out
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
# Cookies ignore the port, so other apps on localhost would overwrite the usual names.
SESSION_COOKIE_NAME = "ieweb_session"
CSRF_COOKIE_NAME = "ieweb_csrf"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotate.api.authentication.HashedTokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNICODE_JSON": False,  # an error may quote half of a surrogate pair, which UTF-8 cannot hold
    "EXCEPTION_HANDLER": "annotate.api.errors.explain",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "ieweb",
    "VERSION": "1",
    "DESCRIPTION": "Make a token under Settings, and send `Authorization: Token …` with each call.",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields
}

WAKE_WORKER = "ieweb.celery.wake"
BROKER_ANSWERS = "ieweb.celery.broker_answers"
REDIS_URL = os.environ.get("REDIS_URL")

try:
    VECTOR_CACHE_MEGABYTES = max(float(os.environ.get("IEWEB_CACHE_MB") or vector_cache.DEFAULT_MEGABYTES), 0)
except ValueError:
    raise InputError("IEWEB_CACHE_MB must be a number of megabytes, such as 2000.") from None
vector_cache.locate(sqlite_file(HOME / "vectors.sqlite3"), VECTOR_CACHE_MEGABYTES)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Crashes are logged. Refusals are not, nor the health check's 503 while the workers start.
    "filters": {"crashes": {"()": "django.utils.log.CallbackFilter", "callback": lambda record: record.exc_info}},
    "loggers": {"axes": {"level": "ERROR"}, "django.request": {"level": "ERROR", "filters": ["crashes"]}},
}
