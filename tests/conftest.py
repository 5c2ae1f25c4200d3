import pytest


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    """Keep tests away from the developer's cache, traces and model."""
    folder = tmp_path_factory.mktemp("xdg")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    for name in ("IRA_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
