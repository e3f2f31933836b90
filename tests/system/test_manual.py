"""The manual pages and the completions that the binary writes of itself."""
import re
import subprocess

import pytest


@pytest.fixture(scope="module")
def manual(rouse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    rouse("manual", folder)
    return folder


def rendered(page):
    done = subprocess.run(["groff", "-man", "-ww", "-Kutf8", "-Tutf8", "-P-cbou", "-rLL=200n", page],
                          capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout.replace("\N{MINUS SIGN}", "-")


def listed_commands(rouse):
    return re.findall(r"^  (\S+)  ", rouse("--help").stdout.split("Subcommands:")[1], re.MULTILINE)


def test_the_page_has_every_command_and_option_and_no_hidden_one(rouse, manual):
    page = rendered(manual / "rouse.1")
    for command in listed_commands(rouse):
        assert f"rouse {command}" in page
        for option in set(re.findall(r"--[a-z-]+", rouse(command, "--help").stdout)) - {"--help"}:
            assert option in page
    assert "rouse wake DESKTOP" in page and "train-job" not in page


def test_the_settings_page_has_every_key(rouse, manual):
    page = rendered(manual / "rouse.yaml.5")
    keys = re.findall(r"^\| `(\S+)`", rouse("check", "--reference").stdout, re.MULTILINE)
    assert len(keys) > 50 and all(key in page for key in keys)
    assert "mode (default observe)" in page


def test_bash_completes_commands_and_their_options(rouse, manual):
    def offers(*words):
        script = 'source "$0"; COMP_WORDS=(rouse "$@"); COMP_CWORD=$#; _rouse rouse "${!#}"; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(["bash", "-c", script, manual / "rouse.bash", *words], text=True).split()
    assert set(offers("")) == {"--help", *listed_commands(rouse)}
    assert offers("evaluate", "h") == ["host"]
    assert offers("hold", "desk", "--f") == ["--for"]
    assert offers("import", "") == []
