"""Makes pip say why it found nothing to install: the index was refused, or the package has no pure-Python wheel."""

import re
import sys
from types import ModuleType
from typing import Any

ONLY_PURE = "The leash sandbox installs only pure-Python wheels (*-none-any.whl): it can neither compile nor load compiled extensions."
# The projects of which a file was passed over, as being for another platform or not a wheel.
passed_over: set[str] = set()


def _usual_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _why_not_found(message: str) -> str:
    from ..network import RefusedError

    for name in map(_usual_name, re.findall(r"[\w.-]+", message.rpartition(" found for ")[2])[:1]):
        if name in passed_over:
            return f"{message}\nThe versions of {name} that are not listed above have no pure-Python wheel. {ONLY_PURE}"
    if RefusedError.latest:
        return f"{message}\nNo index could be asked: {RefusedError.latest.strerror}"
    return message


def adapt(finder: ModuleType) -> None:
    usual_evaluate = finder.LinkEvaluator.evaluate_link

    def evaluate_link(evaluator: Any, link: Any) -> object:  # noqa: ANN401 - pip has no public types
        name, file = _usual_name(evaluator.project_name), _usual_name(link.filename)
        if file.startswith(name + "-") and not file.endswith("-none-any-whl"):
            passed_over.add(name)
        return usual_evaluate(evaluator, link)

    finder.LinkEvaluator.evaluate_link = evaluate_link
    errors = sys.modules["pip._internal.exceptions"]
    errors.DistributionNotFound.__str__ = lambda error: _why_not_found(Exception.__str__(error))
    errors.UnsupportedWheel.__str__ = lambda error: f"{Exception.__str__(error)} {ONLY_PURE}"
