import json
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import run, with_scripts
from tests.support.requirements import require_programs

pytestmark = pytest.mark.usefixtures("shop")


def settle(text):
    Path("pyproject.toml").write_text(f"[tool.ira-dsl]\n{text}\n", encoding="utf-8-sig", newline="\r\n")


def test_settings_are_defaults_from_any_folder_below(shop, monkeypatch):
    settle('unknown = "zero"\nno-trace = true\nlibraries = ["lib"]')
    Path("lib").mkdir()
    Path("lib/shop.ira").write_text('let is_open = file_exists("~/shop")')
    Path("half.ira").write_text('check "a": shop.is_open\ncheck "b"')
    Path("right/pyproject.toml").write_text('[project]\ndependencies = ["ira-dsl"]')
    monkeypatch.chdir("right")
    command = ["check", shop / "half.ira", "--target=.", "--format=json"]
    result = json.loads(run(*command).stdout)
    assert (result["reward"], result["trace"]) == (0.5, None)
    assert json.loads(run(*command, "--unknown=null").stdout)["reward"] is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('model = "m"', "only you can"),
        ("allow-gui = true", "only you can"),
        ("accept_new_host_key = true", "only you can"),
        ('known-hosts = "hosts"', "only you can"),
        ('target = "right"', "only you can"),
        ('trace = "task.ira"', "no setting `trace`"),
        ("strikt = true", "did you mean `strict`?"),
        ('strict = "no"', "true or false"),
        ("wait = inf", "a number from"),
        ('reward = "most"', "one of weighted, binary"),
        ('libraries = "lib"', "a list"),
        ("wait = ", "cannot read"),
    ],
)
def test_what_a_project_may_not_say(line, cause):
    settle(line)
    ran = run("check", "task.ira", "--target=right")
    assert ran.exit_code == 2 and cause in ran.stderr and "pyproject.toml" in ran.stderr


def test_bash_completes_commands_options_and_choices():
    require_programs("bash")
    script = """
        source <(ira-dsl completion bash)
        for line in 'expl' 'check --wa' 'check --format ju'; do
            COMP_WORDS=(ira-dsl $line) COMPREPLY=(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _ira_dsl_completion ira-dsl; echo "${COMPREPLY[@]}"
        done
    """
    ran = subprocess.run(["bash", "-c", script], env=with_scripts(), capture_output=True, text=True)
    assert ran.stdout.split() == ["explain", "--wait", "junit"], ran.stderr
