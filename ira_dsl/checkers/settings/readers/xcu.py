"""LibreOffice's `.xcu`: a user's `registrymodifications.xcu`, or one component's data."""

from typing import Any

from ira_dsl.checkers.office.package import Element, parse_xml
from ira_dsl.checkers.settings.model import KEY_LENGTH, Broken, PathSettings
from ira_dsl.checkers.settings.spellings import plain_path
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Untyped

OOR = "{http://openoffice.org/2001/registry}"
_NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


class Registry(PathSettings):
    def get(self, key: str) -> Any:
        return super().get(plain_path(key))


def read_xcu(content: Content) -> Registry:
    root = parse_xml(content.data, content.path)
    values: dict[str, Any] = {}
    if root.tag == f"{OOR}items":
        for item in root.iterchildren("item"):
            collect_values(item, plain_path(item.get(f"{OOR}path", "")), values)
    elif root.tag == f"{OOR}component-data":
        collect_values(root, component_path(root), values)
    else:
        raise Broken("its root element is not oor:items or oor:component-data")
    return Registry(values)


def component_path(component: Element) -> str:
    return f"/{component.get(f'{OOR}package')}.{component.get(f'{OOR}name')}"


def collect_values(node: Element, path: str, values: dict[str, Any]) -> None:
    """Add the properties below a node. What the user removed is None."""
    KEY_LENGTH.enforce(len(path), "a path of the registry")
    for child in node.iterchildren("prop", "node", "value"):
        if child.tag == "value":
            # A property has a value for each language, or just one.
            if path not in values or child.get(_LANGUAGE, "") in ("", "en-US"):
                values[path] = value_of(child)
            continue
        key = f"{path}/{child.get(f'{OOR}name', '')}"
        if child.get(f"{OOR}op") == "remove":
            values[key] = None
        else:
            collect_values(child, key, values)


def value_of(value: Element) -> Any:
    if value.get(_NIL) == "true":
        return None
    if items := value.findall("it"):
        return [Untyped(item.text or "") for item in items]
    if separator := value.get(f"{OOR}separator"):
        return [Untyped(item) for item in value.text.split(separator)] if value.text else []
    return Untyped(value.text or "")
