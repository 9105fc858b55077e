from django.apps import AppConfig


class SourcemarkConfig(AppConfig):
    name = "sourcemark"

    def ready(self) -> None:
        from sourcemark.celery import app

        app.set_default()  # so that every web thread sends through it
