"""The title that an application draws on a DrawingML chart whose file gives it no text."""

from ira_dsl.checkers.office.package import Element, Package


def _is_from_office_2007(package: Package) -> bool:
    """XlsxWriter says so too."""
    application, version = package.application()
    return application.startswith("Microsoft") and version.startswith("12.")


def automatic_title(chart: Element, package: Package) -> str:
    """One series lends the chart its name, which LibreOffice saves as a title like any other."""
    series = chart.findall("{*}plotArea/*/{*}ser")
    has_title, deleted = chart.find("{*}title") is not None, chart.find("{*}autoTitleDeleted")
    is_pie = chart.find("{*}plotArea/{*}pieChart") is not None
    if not (len(series) == 1 or (series and has_title and is_pie)):
        return ""
    if deleted is not None:
        is_drawn = deleted.get("val") in ("0", "false")
    else:
        is_drawn = has_title or _is_from_office_2007(package)
    return (series[0].findtext("{*}tx//{*}v") or "") if is_drawn else ""
