"""Usage: python -m tools.catalogue [--root FOLDER] [--meanings-only] [APP]...

FOLDER is where the packages of Thunderbird, LibreOffice and GNOME are installed or unpacked.
--meanings-only applies `meanings/` to the catalogue as it is, and needs no application.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

from ira_dsl.checkers.settings.catalogue import APPS, FOLDER
from ira_dsl.checkers.settings.catalogue import rows as listed
from tools.catalogue.chrome import chrome_rows
from tools.catalogue.dumps import gimp_rows, thunderbird_rows, vlc_rows
from tools.catalogue.gnome import gnome_rows
from tools.catalogue.libreoffice import libreoffice_rows
from tools.catalogue.rows import Rows, typed
from tools.catalogue.vscode import vscode_rows

MEANINGS = Path(__file__).with_name("meanings")

SOURCES: dict[str, Callable[[Path], Rows]] = {
    "chrome": lambda _: chrome_rows(),
    "thunderbird": thunderbird_rows,
    "vlc": lambda _: vlc_rows(),
    "vscode": lambda _: vscode_rows(),
    "gimp": lambda _: gimp_rows(),
    "libreoffice": libreoffice_rows,
    "gnome": gnome_rows,
}


def add_meanings(rows: Rows, app: str) -> list[str]:
    """Apply each line `key | meaning | default | values`, and return the keys that nothing vouches for.

    The last two are JSON, for what the application does not list. A default of `?` depends on the machine,
    and `?text` also gives the type. `any` for the values allows every type.
    """
    unlisted = []
    for line in (MEANINGS / f"{app}.txt").read_text(encoding="utf-8").splitlines():
        key, meaning, default, values, *_ = *line.split(" | "), "", ""
        if key not in rows and default in ("", "?"):
            unlisted.append(key)
            continue
        row = rows.setdefault(key, {})
        row.pop("own_state", None)
        row["meaning"] = meaning
        if default.startswith("?"):
            row.pop("default", None)
            row.setdefault("type", default[1:])
        elif default:
            row.update(typed(json.loads(default)) | row | {"default": json.loads(default)})
        if values == "any":
            row["type"] = "any"
        elif values:
            row["values"] = json.loads(values)
        # A JSON schema's number need not be whole, and its choices need not share a type.
        if app == "vscode" and row["type"] == "integer":
            row["type"] = "number"
        if len({type(value) for value in row.get("values", ())}) > 1:
            row["type"] = "any"
    return unlisted


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--root", type=Path, default=Path("/"))
    parser.add_argument("--meanings-only", action="store_true")
    parser.add_argument("apps", nargs="*")
    arguments = parser.parse_args()
    for app in arguments.apps or APPS:
        if arguments.meanings_only:
            rows = {key: json.loads(row) for key, row in listed(app).items()}
        else:
            rows = SOURCES[app](arguments.root)
        if unlisted := add_meanings(rows, app):
            parser.exit(1, f"{app} does not list these keys of {MEANINGS / app}.txt: {', '.join(unlisted)}\n")
        lines = (
            f"{key}\t{json.dumps(rows[key], separators=(',', ':'), sort_keys=True)}\n" for key in sorted(rows)
        )
        (FOLDER / f"{app}.tsv").write_text("".join(lines), encoding="utf-8")
        print(f"{app}: {len(rows)} keys, {sum('meaning' in row for row in rows.values())} with a meaning")


if __name__ == "__main__":
    main()
