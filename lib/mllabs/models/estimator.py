"""What every model shares: settings that can be read, changed and checked."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar

from mllabs.features.encoders import Encoder
from mllabs.features.inputs import as_features
from mllabs.support.errors import DataError, UsageError
from mllabs.tables.examples import Features

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(eq=False)
class Estimator:
    """A subclass's fields are its settings. What it learns has a name ending in an underscore,
    and what it only caches has one that starts with an underscore."""

    _estimator_type: ClassVar[str]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: Any) -> "Self":
        for name, value in settings.items():
            if name not in self.get_params():
                raise UsageError(f"{type(self).__name__} has no setting {name!r}")
            setattr(self, name, value)
        for name in self._caches():
            delattr(self, name)
        return self

    def check_settings(self) -> None:
        """Raise UsageError for a setting that makes no sense."""

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        classifies = self._estimator_type == "classifier"
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=classifies),
            classifier_tags=utils.ClassifierTags() if classifies else None,
            input_tags=utils.InputTags(sparse=True, allow_nan=True, string=True),
        )

    def __getstate__(self) -> dict[str, Any]:
        """Copies and model files leave the caches out."""
        return {name: value for name, value in vars(self).items() if name[0] != "_"}

    def _start_fit(self, X: Any, encoder: Encoder, labels: int | None = None) -> Any:
        """Forget any earlier fit, and return X as the model wants it."""
        self.check_settings()
        rows, single = as_features(X)
        if single or 0 in rows.shape:
            raise DataError("X must be a 2-D table with at least one row and one column")
        if labels not in (None, rows.shape[0]):
            raise DataError(f"X has {rows.shape[0]} rows, but y has {labels} labels")
        encoded = encoder.fit_transform(rows)
        for name in [name for name in vars(self) if name.endswith("_") or name in self._caches()]:
            delattr(self, name)
        self.encoder_, self.n_features_in_ = encoder, rows.shape[1]
        return encoded

    def _caches(self) -> list[str]:
        """The names of the cached properties that have a value."""
        return [name for name in vars(self) if name[0] == "_" and hasattr(type(self), name)]

    def _encoded(self, rows: Features) -> Any:
        if not hasattr(self, "encoder_"):
            raise UsageError("the model is not trained yet: call train(X, y) or fit first")
        return self.encoder_.transform(rows)


def check_number(name: str, value: object, positive: bool = False) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < math.inf) or (positive and not value):
        bound = "above 0" if positive else "of 0 or more"
        raise UsageError(f"{name} must be a finite number {bound}, not {value!r}")


def check_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise UsageError(f"{name} must be a whole number of 1 or more, not {value!r}")
