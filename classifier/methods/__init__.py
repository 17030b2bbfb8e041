"""The classification methods by name. Each is imported only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING

from classifier.errors import InputError

if TYPE_CHECKING:
    from classifier.methods.base import Method

DEFAULT_METHOD = "linear"

METHODS = {
    "linear": "classifier.methods.linear:Linear",
    "prtfidf": "classifier.methods.prtfidf:PrTfidf",
    "bayes-fusion": "classifier.methods.fusion:BayesFusion",
    "similarity-fusion": "classifier.methods.fusion:SimilarityFusion",
    "section-ensemble": "classifier.methods.ensemble:SectionEnsemble",
}


def method_class(name: str) -> "type[Method]":
    if name not in METHODS:
        raise InputError(f"{name!r} is no method. Expected one of {', '.join(METHODS)}.")
    module, _, attribute = METHODS[name].partition(":")
    found: type[Method] = getattr(import_module(module), attribute)
    return found
