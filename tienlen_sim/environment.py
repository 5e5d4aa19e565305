"""Environment variables: the user's own, and those that we set only for our own processes."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

_ORIGINALS = "TIENLEN_ORIGINAL_ENVIRONMENT"


def data_folder() -> Path:
    from platformdirs import user_data_path

    chosen = os.environ.get("TIENLEN_DATA_DIR")
    return Path(chosen).expanduser() if chosen else user_data_path("tienlen", appauthor=False)


def overriding(values: Mapping[str, str]) -> dict[str, str]:
    """These variables, and one more that remembers what they replace."""
    originals = {name: os.environ.get(name) for name in values} | _originals()
    return {**values, _ORIGINALS: json.dumps(originals)}


def users_own() -> dict[str, str]:
    restored = {**os.environ, **_originals(), _ORIGINALS: None}
    return {name: value for name, value in restored.items() if value is not None}


def _originals() -> dict[str, str | None]:
    return dict(json.loads(os.environ.get(_ORIGINALS, "{}")))
