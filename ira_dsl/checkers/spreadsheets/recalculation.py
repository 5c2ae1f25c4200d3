"""Results for formulas that were saved without one."""

from ira_dsl.checkers.office.libreoffice import converted
from ira_dsl.checkers.state import Content


def recalculated(content: Content, extension: str) -> Content:
    """Return the workbook as LibreOffice saves it after calculating every formula."""
    purpose = f"calculate the formulas with no stored result in {content.path}"
    return Content(content.path, converted(content, extension, extension, purpose))
