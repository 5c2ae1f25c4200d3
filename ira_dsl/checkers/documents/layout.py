"""A text document's pages, laid out by a LibreOffice of the judge's own."""

from ira_dsl.checkers.office.libreoffice import converted
from ira_dsl.checkers.office.odf_styles import is_odf
from ira_dsl.checkers.office.package import Package
from ira_dsl.checkers.pdf.document import Pdf
from ira_dsl.checkers.state import Content


def laid_out(content: Content) -> Pdf:
    extension = "odt" if is_odf(content.parse(Package)) else "docx"
    purpose = f"lay out the pages of {content.path}"
    return Pdf(Content(content.path, converted(content, extension, "pdf:writer_pdf_Export", purpose)))
