"""The shipped scrape configuration, rules and dashboard, with a real Prometheus."""
import json
import re
import shutil
import subprocess
from types import SimpleNamespace
from urllib.parse import urlencode

import yaml

from daemon import ROOT, free_port, merged, until
from web import MARKUP, entry_for, fetch, sleeping_desktop, with_guests

SHIPPED = ROOT / "packaging/prometheus"
DASHBOARD_VARIABLES = {"$host": ".+", "$mode": "enforce", "$__range": "1h", "$__rate_interval": "1m"}


def promtool(*arguments, **options):
    done = subprocess.run(["promtool", *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_rule_has_a_test_that_passes():
    promtool("test", "rules", "rouse.rules.test.yml", cwd=SHIPPED)
    assert (set(re.findall(r"alert: (\w+)", (SHIPPED / "rouse.rules.yml").read_text()))
            == set(re.findall(r"alertname: (\w+)", (SHIPPED / "rouse.rules.test.yml").read_text())))


def start_prometheus(folder, console, agents_token):
    """On the shipped files, with the console's port and a short interval. The job `kept` drops nothing."""
    shutil.copytree(SHIPPED, folder)
    settings = yaml.safe_load((folder / "prometheus.yml").read_text().replace("127.0.0.1:9748", console.url[7:]))
    agents = settings["scrape_configs"][0]
    settings["scrape_configs"].append(merged(agents, {"job_name": "kept", "metric_relabel_configs": None}))
    (folder / "prometheus.yml").write_text(yaml.safe_dump({**settings, "global": {"scrape_interval": "1s"}}))
    (folder / "rouse-read.token").write_text(agents_token)
    shutil.copy(console.state / "read.token", folder / "rouse-console-read.token")
    promtool("check", "config", "prometheus.yml", cwd=folder)
    address = f"127.0.0.1:{free_port()}"
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data",
                                    f"--web.listen-address={address}"], cwd=folder, stderr=log)
    return SimpleNamespace(process=process, url=f"http://{address}", log=folder / "log")


def test_prometheus_discovers_and_scrapes_the_demo_and_every_panel_has_data(daemons, consoles, tmp_path):
    demo, odd = daemons(demo=["--desktops", 24]).start(), daemons(with_guests(tmp_path / "guests", [MARKUP])).start()
    shutil.copy(demo.state / "read.token", odd.state)
    console = consoles([entry_for(demo, "demo"), entry_for(odd, "odd")])
    prometheus = start_prometheus(tmp_path / "prometheus", console, demo.token("read"))

    def query(expression):
        reply = fetch(prometheus, "/api/v1/query?" + urlencode({"query": expression}))
        assert reply.status == 200, reply.text
        return reply.json()["data"]["result"]

    try:
        sleeper = sleeping_desktop(demo)
        until(lambda: "Server is ready" in prometheus.log.read_text())
        until(lambda: len(query("up == 1")) == 5, pause=0.3)
        until(lambda: query(f'rouse_desktop_asleep{{instance="demo", desktop="{sleeper}"}} == 1'), pause=0.3)
        assert [one["metric"]["desktop"] for one in query('rouse_desktop_asleep{instance="odd"} == 0')] == [MARKUP]
        assert not query('rouse_desktop_asleep{job="rouse"}')
        assert query('sum(rouse_desktops{job="rouse", instance="demo"}) == 24')
        assert query('rouse_console_hosts{health="ok"} == 2')
        for panel in json.loads((ROOT / "packaging/grafana/rouse.json").read_text())["panels"]:
            for target in panel["targets"]:
                expression = re.sub(r"\$\w+", lambda name: DASHBOARD_VARIABLES[name[0]], target["expr"])
                until(lambda: query(expression), pause=0.3)
        for metric in set(re.findall(r"(?<!:)\brouse_\w+", (SHIPPED / "rouse.rules.yml").read_text())):
            assert query(metric), metric
    finally:
        prometheus.process.kill()
        prometheus.process.wait()
        print(prometheus.log.read_text())
    for server in (demo, console):
        promtool("check", "metrics", input=fetch(server, "/metrics", server.token("read")).text)
