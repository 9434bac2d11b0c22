"""Keeps urllib3 from trying a refused request again, which could ask a person several times."""

from types import ModuleType


def adapt(retry: ModuleType) -> None:
    usual_increment = retry.Retry.increment

    def increment(*arguments: object, **options: object) -> object:
        from ..network import RefusedError

        error = options.get("error")
        if isinstance(error, Exception) and any(isinstance(cause, RefusedError) for cause in error.args):
            raise error
        return usual_increment(*arguments, **options)

    retry.Retry.increment = increment
