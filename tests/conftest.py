import pytest

from tests.support.model_server import running_model


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    """Keep tests away from the developer's cache, traces and model."""
    folder = tmp_path_factory.mktemp("xdg")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    for name in ("IRA_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def model(monkeypatch, private_environment):
    """A scripted model server. It is the endpoint, but no model is named: pass `model=` or `--model`."""
    monkeypatch.setattr("ira_dsl.model.client.RETRY_PAUSES", (0, 0, 0))
    monkeypatch.setattr("ira_dsl.model.client._DIALECTS", {})
    with running_model() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server
