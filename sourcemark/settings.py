"""Every setting comes from the environment; docs/configuration.md describes each."""

import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured
from tzlocal import get_localzone_name

from accounts.sso.provider import provider_from
from sourcemark.install.data_folder import data_folder, secret_key

env = environ.Env()


def _seconds(name: str, default: int) -> float:
    with suppress(ValueError):
        if 1 <= (seconds := float(env.str(name, "") or default)) <= 1_000_000:
            return seconds
    raise ImproperlyConfigured(f"{name} must be a number from 1 to 1000000.")


def _database_config(url: str) -> dict[str, Any]:
    with suppress(ValueError):  # whose message would quote part of the password
        return dict(env.db_url_config(url))
    raise ImproperlyConfigured(
        "DATABASE_URL cannot be read. In a password, write / as %2F, # as %23 and ? as %3F."
    )


def _api_rate() -> int:
    with suppress(ValueError):
        return int(env.str("SOURCEMARK_API_RATE", "") or 600)
    raise ImproperlyConfigured("SOURCEMARK_API_RATE must be a whole number of requests a minute.")


def _time_zone() -> str:
    if not (name := env.str("SOURCEMARK_TIME_ZONE", "")):
        return get_localzone_name() or "UTC"
    with suppress(KeyError, OSError, ValueError):
        return ZoneInfo(name).key
    raise ImproperlyConfigured("SOURCEMARK_TIME_ZONE must be a name such as Europe/London.")


DATA_DIR = data_folder()
_package = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent

# Not through `env`, which takes a leading $ for the name of another variable.
SECRET_KEY = os.environ.get("SOURCEMARK_SECRET_KEY") or secret_key(DATA_DIR)
DEBUG = env.bool("SOURCEMARK_DEBUG", False)

PUBLIC_URL: str = env.str("SOURCEMARK_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("SOURCEMARK_HOSTS", default=[])]
if PUBLIC_URL:
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured("SOURCEMARK_URL must look like https://essays.example.org")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_PROXY = _public.scheme == "https"
if BEHIND_PROXY:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health/$", r"^ready/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "accounts",
    "assignments",
    "grading",
    "lti",
    "sourcemark",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sourcemark.web.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "sourcemark.web.sent_twice.answer_once",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "sourcemark.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

FILE_UPLOAD_HANDLERS = ["grading.intake.spool.SpoolHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000  # above an upload's own limit, whose page names it

STATIC_URL = "static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step
WHITENOISE_AUTOREFRESH = DEBUG

_database: dict[str, Any] = (
    _database_config(_url)
    if (_url := env.str("DATABASE_URL", ""))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "sourcemark.sqlite3"}
)
if "sqlite" in _database.get("ENGINE", ""):
    _database["OPTIONS"] = {
        # A transaction that starts as a reader cannot wait for the write lock; it fails at once.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }
elif "postgresql" in _database.get("ENGINE", ""):
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://")
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL: str = env.str("REDIS_URL", "")
LEASE_SECONDS: float = _seconds("SOURCEMARK_LEASE_SECONDS", 20)
JOB_SECONDS: float = _seconds("SOURCEMARK_JOB_SECONDS", 900)
TRAINING_SECONDS: float = _seconds("SOURCEMARK_TRAINING_SECONDS", 1800)
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://", "redis+socket://")):
    raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://")

S3_BUCKET: str = env.str("SOURCEMARK_S3_BUCKET", "")
if S3_BUCKET:
    if not (find_spec("storages") and find_spec("boto3")):
        raise ImproperlyConfigured("SOURCEMARK_S3_BUCKET needs: pip install 'django-storages[s3]'")
    _s3 = {"bucket_name": S3_BUCKET, "endpoint_url": env.str("SOURCEMARK_S3_URL", "") or None}
    STORAGES = {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _s3},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend",
    "accounts.sign_in.LaunchBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
SSO = provider_from(os.environ)

EMAIL_URL: str = env.str("SOURCEMARK_EMAIL_URL", "")
DEFAULT_FROM_EMAIL = env.str("SOURCEMARK_EMAIL_FROM", "")
EMAIL_TIMEOUT = 10
if EMAIL_URL:
    if not DEFAULT_FROM_EMAIL:
        raise ImproperlyConfigured("SOURCEMARK_EMAIL_URL needs SOURCEMARK_EMAIL_FROM as well")
    vars().update(env.email_url_config(EMAIL_URL))

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{_api_rate()}/minute"},
    "NUM_PROXIES": 0,  # waitress has already read the proxy's headers
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sourcemark",
    "VERSION": "1",
    "DESCRIPTION": "Make a token on your account page. Offsets count Unicode code points.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"RequirementKindEnum": "sourcemark.api.spans.REQUIREMENT_KINDS"},
}

TIME_ZONE = _time_zone()
LANGUAGE_CODE = "en-gb"

_log_level = (env.str("SOURCEMARK_LOG_LEVEL", "") or "WARNING").upper()
if _log_level not in ("INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("SOURCEMARK_LOG_LEVEL must be INFO, WARNING or ERROR.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "private": {
            "()": "sourcemark.web.logs.PrivateFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Only our own lines get more talkative: a library's may quote what it was given.
        **{name: {"level": _log_level} for name in ("sourcemark", "grading")},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
