"""What every estimator shares: settings, checked input, what it learns, scikit-learn's protocol.

scikit-learn is never imported. Its types are taken only from a caller who has loaded it.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self, cast

import numpy as np

from mllabs.features.encoders import Encoder
from mllabs.features.inputs import as_features
from mllabs.features.schema import TableSchema
from mllabs.support.arrays import Weights
from mllabs.support.errors import DataError, UsageError
from mllabs.support.limits import MAGNITUDE
from mllabs.tables.examples import Features


@dataclass(eq=False)
class Estimator(ABC):
    """A subclass's fields are its settings. Each field of its `Learned` record becomes an
    attribute whose name ends in an underscore."""

    Learned: ClassVar[Any]
    _estimator_type: ClassVar[str]
    _counts: ClassVar[bool] = False  # it takes only counts, and does badly on other numbers

    @abstractmethod
    def _encoder(self) -> Encoder:
        """A new encoder, which turns tables into the X that the model takes."""

    def check_settings(self) -> None:  # noqa: B027
        """Raise UsageError for a setting that makes no sense."""

    @property
    def learned(self) -> Any:
        self._check_trained()
        return self.Learned(*(getattr(self, f"{name}_") for name in self.Learned._fields))

    def keep(self, encoder: Encoder, learned: Any) -> None:
        """Become the model of this fitted encoder and this record."""
        self.encoder_, self.n_features_in_ = encoder, encoder.schema.width
        for name, value in learned._asdict().items():
            setattr(self, f"{name}_", value)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: Any) -> Self:
        for name, value in settings.items():
            if name not in self.get_params():
                raise UsageError(f"{type(self).__name__} has no setting {name!r}")
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> Any:
        tags, kind = sys.modules["sklearn.utils"], self._estimator_type
        inputs = {"sparse": True, "allow_nan": True, "string": True, "positive_only": self._counts}
        scoring = tags.ClassifierTags(poor_score=self._counts) if kind == "classifier" else None
        target = tags.TargetTags(required=scoring is not None)
        return tags.Tags(kind, target, None, scoring, input_tags=tags.InputTags(**inputs))

    def __setattr__(self, name: str, value: Any) -> None:
        """Any change drops what was worked out from the earlier values."""
        vars(self).update({name: value, "_prepared": {}})

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_prepared": {}}

    def _once[Prepared](self, prepare: Callable[[], Prepared]) -> Prepared:
        """prepare(), which is kept until a setting or anything learned changes."""
        if prepare.__name__ not in (prepared := vars(self)["_prepared"]):
            self.check_settings()
            prepared[prepare.__name__] = prepare()
        return cast(Prepared, prepared[prepare.__name__])

    def _training_rows(self, X: Any, sample_weight: Any) -> tuple[Features, Weights]:
        self.check_settings()
        rows, single = as_features(X, lone_column=True, bare=True)
        if single or not rows.shape[0]:
            raise DataError("X must be a list of texts, or a 2-D table with at least one row")
        if not rows.shape[1]:
            shape = rows.shape  # in the words that scikit-learn's checks look for
            raise DataError(f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
        if sample_weight is None:
            return rows, None
        weights = np.array(sample_weight, float)
        if weights.shape != rows.shape[:1] or not ((weights >= 0) & (weights < MAGNITUDE)).all():
            raise DataError("sample_weight must hold a finite number of 0 or more for each row")
        if not weights.any():
            raise DataError("every sample weight is zero")
        return rows, weights

    def encoded(self, X: Any) -> tuple[Any, bool]:
        """X as the model takes it, and whether it was a single example."""
        self._check_trained()
        schema, width = self.encoder_.schema, self.n_features_in_
        table = schema if isinstance(schema, TableSchema) else None
        rows, single = as_features(X, bool(table and width == 1), bool(table and table.bare))
        if rows.shape[1] != width and not (table and table.matches_by_name(rows)):
            expected = f"{type(self).__name__} is expecting {width} features as input"
            raise DataError(f"X has {rows.shape[1]} features, but {expected}")
        return self.encoder_.transform(rows), single

    def _check_trained(self) -> None:
        if "encoder_" not in vars(self):
            raise _not_trained()


def _not_trained() -> UsageError:
    """Where scikit-learn is loaded, the error is also the one that its tools look for."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError)
    kind = type("NotTrained", (UsageError, theirs), {"__reduce__": lambda _: (_not_trained, ())})
    return cast(UsageError, kind("the model is not trained yet: call train(X, y) or fit first"))
