"""rouse evaluate host and rouse calibrate, on generated recordings and on this machine."""
import json
import random
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

from conftest import BINARY

QUICK = ["--sizes", "30-90", "--trials", "1", "--classes", "0.035,0.07"]


def generated(rows=400):
    """The queue decides the time, and the CPU shows only whether there is one. The cache drifts."""
    chance = random.Random(1)
    table = [["cpu_idle_1", "queue_1", "cache_kib_1", "task_seconds"]]
    for row in range(rows):
        queue = chance.uniform(0, 4)
        table.append([f"{max(0, 1 - queue):.2f}", f"{queue:.2f}", str(380000 + 90 * row), f"{0.01 + queue / 40:.5f}"])
    return table


def write(path, table, separator=","):
    path.write_text("".join(separator.join(row) + "\n" for row in table))
    return path


def accuracies(done):
    return {method["name"]: method["accuracy"] for method in json.loads(done.stdout)["methods"]}


@pytest.fixture
def recording(tmp_path):
    return write(tmp_path / "generated.csv", generated())


def test_every_model_beats_the_simple_rules(rouse, recording):
    found = accuracies(rouse("evaluate", "host", recording, *QUICK, "--json"))
    rules = [found.pop(name) for name in ("commonest", "cpu", "previous")]
    assert list(found) == ["mlrnn", "helm", "mlp-relu", "mlp-tanh", "cnn-relu", "cnn-tanh"]
    assert min(found.values()) > 0.85 and 0.6 < rules[1] < 0.75 and max(rules[0], rules[2]) < 0.5


@pytest.mark.parametrize("split", ["time", "random"])
def test_the_accuracy_can_be_recomputed_from_the_predictions(rouse, recording, tmp_path, split):
    done = rouse("evaluate", "host", recording, *QUICK, "--model", "helm", "--split", split, "--json",
                 "--predictions", tmp_path / "p")
    rows = json.loads(done.stdout)["test_rows"]
    assert (rows == list(range(201, 401))) == (split == "time")
    seconds = [float(generated()[row][-1]) for row in rows]
    found = map(int, (tmp_path / "p").read_text().split())
    right = [label == 1 + (value >= 0.035) + (value >= 0.07) for label, value in zip(found, seconds, strict=True)]
    assert accuracies(done)["helm"] == pytest.approx(sum(right) / 200)


def test_the_test_half_teaches_nothing(rouse, tmp_path):
    def predictions(table):
        rouse("evaluate", "host", write(tmp_path / "r.csv", table), *QUICK[:4], "--predictions", tmp_path / "p")
        return (tmp_path / "p").read_text().split()

    changed = generated()
    for row in changed[201:]:
        row[-1] = "0.001"
    changed[-1][:3] = ["9", "1e6", "0"]
    assert predictions(changed)[:-1] == predictions(generated())[:-1]


def test_a_spreadsheets_file_gives_the_same_result(rouse, recording, tmp_path):
    header, *rows = generated()
    local = [[f"{int(cell):,}".replace(",", ".") if cell.isdigit() else cell.replace(".", ",") for cell in row]
             for row in rows]
    saved = write(tmp_path / "saved.csv", [["Host 7"], [], header, *local], ";")
    arguments = [*QUICK, "--model", "mlrnn", "--json"]
    assert accuracies(rouse("evaluate", "host", saved, *arguments)) == accuracies(
        rouse("evaluate", "host", recording, *arguments))


@pytest.mark.parametrize("column, cell", [(1, "high"), (1, "inf"), (1, '"1,5"'), (3, ""), (3, "-1"), (3, "nan")])
def test_a_bad_cell_is_refused_with_its_line(rouse, tmp_path, column, cell):
    table = generated()
    table[7][column] = cell
    error = rouse("evaluate", "host", write(tmp_path / "bad.csv", table), status=2).stderr
    assert "bad.csv:8:" in error and table[0][column] in error


@pytest.mark.parametrize("option, value", [("--classes", "0.07,0.035"), ("--classes", "2x,0.07"), ("--model", "svm"),
                                           ("--trials", "0"), ("--sizes", "500-"), ("--split", "often")])
def test_a_bad_option_is_refused_by_name(rouse, recording, option, value):
    assert option in rouse("evaluate", "host", recording, option, value, status=2).stderr


@pytest.mark.uninstrumented
@pytest.mark.parametrize("cpu, level", [("qemu64", "x86-64"), ("Haswell", "x86-64-v3")])
def test_the_one_binary_runs_on_older_cpus(recording, cpu, level):
    done = subprocess.run(["qemu-x86_64", "-cpu", cpu, BINARY, "evaluate", "host", recording, *QUICK, "--model",
                           "mlrnn,helm,mlp-tanh", "--json"], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["cpu_level"] == level
    assert min(list(accuracies(done).values())[:3]) > 0.85


def test_the_widest_vectors_of_this_cpu_are_used(rouse, recording):
    flags = Path("/proc/cpuinfo").read_text().split()
    level = "x86-64-v4" if "avx512vl" in flags else "x86-64-v3" if "avx2" in flags else "x86-64"
    assert json.loads(rouse("evaluate", "host", recording, *QUICK, "--json").stdout)["cpu_level"] == level


def test_calibrations_add_up_to_a_model_and_leave_no_file_behind(rouse, tmp_path):
    state, probes, result = tmp_path / "state", [], {"trained": False}
    while not result["trained"]:
        output = tmp_path / f"{len(probes)}.csv"
        result = json.loads(rouse("calibrate", "--state", state, "--for", "3s", "--probe", "150ms", "--jobs", 1,
                                  "--seed", 1, "--output", output, "--json").stdout)
        probes.append(result["probes"])
        assert len(output.read_text().splitlines()) == 1 + probes[-1]
    assert sum(result["examples"].values()) == sum(probes)
    assert [file.name for file in state.iterdir()] == ["rouse.db"]
    for source in (["--state", state], [state / "rouse.db"]):
        assert json.loads(rouse("evaluate", "host", *source, *QUICK, "--json").stdout)["rows"] == sum(probes)


def test_calibrate_refuses_unless_nobody_is_connected(rouse, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    config = tmp_path / "rouse.yaml"
    config.write_text(json.dumps({"state_dir": str(tmp_path), "hypervisor": {"uri": "test:///default"},
                                  "http": {"listen": address}, "desktops": [{"match": "test"}]}))
    calibrate = ["calibrate", "--config", config, "--for", "1s", "--probe", "300ms", "--jobs", 1]
    assert "without the daemon" in rouse(*calibrate, status=1).stderr
    with subprocess.Popen([BINARY, "run", "--config", config]) as daemon:
        try:
            while subprocess.run([BINARY, "why", "test", "--config", config], capture_output=True).returncode != 0:
                assert daemon.poll() is None
                time.sleep(0.1)
            assert "cannot tell whether anyone is connected to test" in rouse(*calibrate, status=1).stderr
            assert "Recorded" in rouse(*calibrate, "--assume-empty").stdout
            token = (tmp_path / "admin.token").read_text().strip()
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(urllib.request.Request(
                f"http://{address}/api/v1/desktops/test/presence", b'{"presence": "connected"}',
                {"Authorization": f"Bearer {token}", "Content-Type": "application/json"})).close()
            assert "a user is connected to test" in rouse(*calibrate, "--assume-empty", status=1).stderr
        finally:
            daemon.terminate()
