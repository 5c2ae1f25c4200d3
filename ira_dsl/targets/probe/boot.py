"""The first code that runs on the target. It lets the rest of the probe be imported from memory."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Dict, Optional

PACKAGE = "ira_probe"


class Importer:
    """Finds and loads modules in `sources`, which maps paths such as `live/shell.py` to their text."""

    def __init__(self, sources: Dict[str, str]) -> None:
        self._sources = sources

    def find_spec(self, name: str, path: object = None, target: object = None) -> Optional[ModuleSpec]:
        package, *parts = name.split(".")
        if package != PACKAGE:
            return None
        for origin in ("/".join([*parts, "__init__.py"]), "/".join(parts) + ".py"):
            if origin in self._sources:
                loader: Any = self
                return ModuleSpec(name, loader, origin=origin, is_package=origin.endswith("__init__.py"))
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        origin = vars(module)["__spec__"].origin
        # In angle brackets, so that a traceback does not look for the file on the target.
        exec(compile(self._sources[origin], f"<{origin}>", "exec"), vars(module))


def start(opening: Dict[str, Any]) -> None:
    sys.meta_path.insert(0, Importer(opening["sources"]))
    import_module(PACKAGE + ".server").serve(opening)
