"""The classic machine-learning course labs."""

from mllabs.estimators import ESTIMATORS
from mllabs.support.lazy import lazy_names

__version__ = "0.1.0"

_HOMES = {
    "mllabs.parsers.formats": ["readCSV", "readARFF"],
    "mllabs.reports.files": ["savePredictions"],
    "mllabs.estimators.model_file": ["save_model", "load_model"],
    "mllabs.support.errors": ["DataError", "UsageError", "Note"],
}
for _name, _listing in ESTIMATORS.items():
    _HOMES.setdefault(f"mllabs.estimators.{_listing.module}", []).append(_name)
__all__, __getattr__, __dir__ = lazy_names(__name__, _HOMES)
