"""Makes a failure to connect a URLError, as it is elsewhere. Here it shows only when the response is read."""

from types import ModuleType


def adapt(request: ModuleType) -> None:
    if not hasattr(request, "AbstractHTTPHandler"):  # a project's module of the same name
        return
    usual_open = request.AbstractHTTPHandler.do_open

    def do_open(*arguments: object, **options: object) -> object:
        from ..network import CONNECTING_ERRORS

        try:
            return usual_open(*arguments, **options)
        except CONNECTING_ERRORS as error:
            raise request.URLError(error) from None

    request.AbstractHTTPHandler.do_open = do_open
