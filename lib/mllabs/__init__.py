"""The classic machine-learning course labs."""

from mllabs.estimators import ESTIMATORS
from mllabs.support.lazy import lazy_names

__version__ = "0.5.0"

_HOMES = {
    ".parsers.formats": "readCSV readARFF",
    ".reports.files": "savePredictions",
    ".estimators.model_file": "save_model load_model",
    ".support.errors": "DataError UsageError Note",
}
for _name, (_module, *_) in ESTIMATORS.items():
    _HOMES[f".{_module}"] = _HOMES.get(f".{_module}", "") + f" {_name}"
__all__, __getattr__, __dir__ = lazy_names(__name__, _HOMES)
