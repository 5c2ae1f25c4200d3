"""OSWorld's metrics, loaded without the rest of their package and without OCR."""

import importlib
import importlib.util
import logging
import sys
from pathlib import Path
from types import ModuleType


def metrics(name: str) -> ModuleType:
    if "desktop_env" not in sys.modules:
        site = Path(importlib.util.find_spec("desktop_env").origin).parents[1]
        for package in ("desktop_env", "desktop_env.evaluators", "desktop_env.evaluators.metrics", "easyocr"):
            sys.modules[package] = ModuleType(package)
            sys.modules[package].__path__ = [str(site / package.replace(".", "/"))]
    logging.disable()
    return importlib.import_module(f"desktop_env.evaluators.metrics.{name}")
