"""rouse replay --report."""
import json
import random
import re
from html.parser import HTMLParser

import pytest

HOSTILE = "<img src=x onerror=alert(1)>{0}\"'&"
MONDAY = 1736121600  # 2025-01-06


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements = []
        self.words = []
        self.feed(path.read_text())
        self.text = re.sub(r"\s+", " ", " ".join(self.words))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.words.append(data)

    def of_class(self, name):
        return [attributes for _, attributes in self.elements if name in attributes.get("class", "").split()]


@pytest.fixture(scope="module")
def report(rouse, tmp_path_factory):
    """Three office workers for four weeks, of whom one also comes on three nights."""
    folder = tmp_path_factory.mktemp("report")
    draw = random.Random(1)
    quoted = '"' + HOSTILE.replace('"', '""') + '"'
    rows = ["desktop,user,logon,logoff"]
    for day in range(29):
        for desktop, user in [("vdi-1", "ann"), ("vdi-2", "bo"), (quoted, quoted)] if day % 7 < 5 else []:
            logon = MONDAY + day * 86400 + 8 * 3600 + draw.randrange(1800)
            rows.append(f"{desktop},{user},{logon},{logon + 8 * 3600}")
    for day, hour in (22, 1), (24, 3), (26, 22):
        logon = MONDAY + day * 86400 + hour * 3600
        rows.append(f"{quoted},{quoted},{logon},{logon + 600}")
    (folder / "log.csv").write_text("\n".join(rows))
    done = rouse("replay", folder / "log.csv", "--timezone", "UTC", "--policy", "hazard", "--json",
                 "--report", folder / "out.html", "--price", "0,5 <b>")
    return Page(folder / "out.html"), json.loads(done.stdout)


def test_the_page_gives_the_replays_own_figures_and_its_dates(report):
    page, figures = report
    saved = figures["idle_hours"] - figures["idle_hours_on"]
    assert saved > 0
    assert f"Hours saved {saved:,.0f} of 1,008 desktop-hours" in page.text
    assert f"Money saved {saved / 2:,.0f} <b> at 0.5 <b> a desktop-hour" in page.text
    assert f"Ready rate {figures['ready_rate']:.1%} {figures['cold_logons']} of 33 logons" in page.text
    assert "20 January to 2 February 2025" in page.text
    assert "rough guide" in page.text


def test_the_page_has_every_curve_logon_and_desktop(report):
    page, figures = report
    assert {series["class"].split()[1] for series in page.of_class("series")} == {
        "rouse", "timeout", "schedule", "usual-time", "history"}
    cells = dict(cell["title"].split(", logons: ") for tag, cell in page.elements if tag == "td" and "title" in cell)
    assert len(cells) == 168 and cells["Mon 08:00"] == "6" and cells["Sat 22:00"] == "1"
    assert sum(map(int, cells.values())) == figures["logons"]
    sessions = [path["d"].count("M") for path in page.of_class("used") if "d" in path]
    assert sessions == [8, 5, 5]


def test_the_user_who_comes_at_night_is_the_worst_served(report):
    page, figures = report
    worst = next(desktop for desktop in figures["by_desktop"] if desktop["name"] == HOSTILE)
    assert worst["cold_logons"] >= 2
    assert f"Ready rate {HOSTILE} {worst['cold_logons']} 13 " in page.text


def test_names_stay_text_and_the_page_loads_nothing(report):
    page, _ = report
    assert not {tag for tag, _ in page.elements} & {"script", "img", "link", "iframe"}
    assert {value for _, attributes in page.elements for name, value in attributes.items()
            if name in ("src", "href")} == {"#midnights"}


@pytest.mark.parametrize("price", ["free", "-1", "1,200"])
def test_a_price_that_is_no_plain_amount_is_refused(rouse, price):
    assert "--price" in rouse("replay", "log.csv", f"--price={price}", status=2).stderr
