from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "lti"

    def ready(self) -> None:
        from grading.review import signals
        from lti import grades

        signals.released.connect(grades.on_release)
        signals.withdrawn.connect(grades.on_withdrawal)
