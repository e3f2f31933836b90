"""The host's page and the console's, in headless Chromium."""
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys

from browser import Browser
from daemon import free_port, until
from web import MARKUP, ODD_USER, PRINTED_USER, entry_for, sleeping_desktop, with_guests

NAMES = "#desktop-table td.name"


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def page(chromium):
    chromium.emulate()
    yield chromium
    chromium.driver.get("about:blank")
    assert chromium.faults() == []


def assert_fits_a_phone_and_follows_dark_mode(page):
    def brightness():
        return page.run("return Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])")
    assert brightness() > 200
    page.emulate(360, 740, "dark")
    assert brightness() < 50
    assert page.run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_the_demos_link_opens_the_page_signed_in_and_a_desktop_is_woken_and_held_by_keyboard(page, daemons):
    demo = daemons(demo=["--desktops", 24]).start()
    page.driver.get(until(lambda: demo.log().partition("Page:")[2].split())[0])
    page.await_text("#badges", "generated")
    assert page.driver.current_url == demo.url + "/"
    until(lambda: page.texts("#desktop-table .strip .forecast"), timeout=600, pause=0.5)
    page.await_text("#host-load", "The host")
    assert page.texts("#day .line") and page.texts("#host-load .line")

    name = sleeping_desktop(demo)
    page.press("/", name)
    assert page.texts(NAMES) == [name]
    page.await_text("#desktop-table td.state", "Asleep")
    for _ in range(10):
        if page.focused() != f"Wake {name}":
            page.press(Keys.TAB)
    page.press(Keys.ENTER)
    demo.await_desktop(name, power="running")
    page.await_text("#desktop-table td.why", "On: ")
    assert page.focused() == f"Wake {name}"

    page.press(Keys.TAB, Keys.ENTER, Keys.TAB, "a long job", Keys.ENTER)
    demo.await_desktop(name, hold_note="a long job")
    page.await_text("#desktop-table td.state", "Held")
    assert page.focused() == f"Lift hold {name}"
    page.press(Keys.ENTER)
    demo.await_desktop(name, held_until=None)
    page.await_text("#events", "A wake was requested")
    assert_fits_a_phone_and_follows_dark_mode(page)


def test_signing_in_pausing_and_losing_the_daemon_or_the_token(page, daemons):
    daemon = daemons({"http": {"listen": f"127.0.0.1:{free_port()}"}}).start()
    page.driver.get(daemon.url)
    for token, cause in (("wrong", "not known"), (daemon.token("broker"), "broker token")):
        page.find("#token").send_keys(token, Keys.ENTER)
        page.await_text("#sign-in-error", cause)
    page.find("#token").send_keys(daemon.token("read"), Keys.ENTER)
    page.await_text("#tiles", "Would have saved")
    assert page.texts("#controls") == ["Read only"] and not page.texts(".actions")
    page.find("#sign-out").click()
    page.await_text("#sign-in", "Token")
    assert page.run("return sessionStorage.length + localStorage.length") == 0

    page.open(daemon)
    page.driver.refresh()
    for paused, button in ((True, "Pause"), (False, "Resume")):
        page.await_text("#controls button", button)
        page.find("#controls button").click()
        until(lambda: daemon.get("status")["paused"] == paused)
    assert not daemon.reload({"mode": "nonsense"})
    page.await_text("#alerts", "settings were refused")
    daemon.kill()
    page.await_text("#connection", "not answering")
    (daemon.state / "admin.token").unlink()
    daemon.configure({"mode": "observe"})
    daemon.start()
    page.await_text("#sign-in-error", "replaced")
    assert not page.texts("main")


def test_five_hundred_desktops_are_sorted_searched_and_fetched_only_when_in_view(page, daemons, tmp_path):
    daemon = daemons(with_guests(tmp_path / "guests", [f"vdi-{number}" for number in range(1, 501)])).start()
    daemon.post("desktops/vdi-321/presence", {"presence": "connected", "user": "Someone"})
    page.open(daemon)
    assert page.texts(NAMES) == [f"vdi-{number}" for number in range(1, 26)]
    page.find("#desktop-table .more").send_keys(Keys.ENTER)
    assert len(page.texts(NAMES)) == 500
    page.find("#desktop-table th.name button").send_keys(Keys.ENTER)
    assert page.texts(NAMES)[:2] == ["vdi-500", "vdi-499"]
    page.run("scrollTo(0, 0)")
    page.find("#desktop-table tbody tr:first-child .strip[role]")
    assert len(page.texts("#desktop-table .strip[role]")) < 100
    page.find("#state").send_keys("In use")
    assert page.texts(NAMES) == ["vdi-321"]
    page.find("#search").send_keys("SOMEONE vdi")
    assert page.texts(NAMES) == ["vdi-321"] and page.texts("#desktop-count") == ["1 of 500"]
    page.find("#search").send_keys("x")
    page.await_text("#desktop-table", "No desktop matches")


def test_odd_names_stay_text_on_the_hosts_page(page, daemons, tmp_path):
    daemon = daemons(with_guests(tmp_path / "guests", [MARKUP, "w" * 200])).start()
    daemon.post(f"desktops/{quote(MARKUP, safe='')}/presence", {"presence": "connected", "user": ODD_USER})
    page.open(daemon)
    assert page.texts(NAMES)[0] == MARKUP and page.texts("td.user")[0] == PRINTED_USER
    page.find(f"{NAMES} button").click()
    page.await_text("#desktop-detail", PRINTED_USER)
    page.press(Keys.ESCAPE)
    page.await_text("#events", MARKUP)
    assert page.run("return document.querySelectorAll('img, script').length") == 2
    assert_fits_a_phone_and_follows_dark_mode(page)


def test_the_consoles_page_finds_holds_ranks_and_shows_a_host_go_and_return(page, daemons, consoles, tmp_path):
    agents = [daemons({**with_guests(tmp_path / f"guests{index}", [name]),
                       "http": {"listen": f"127.0.0.1:{free_port()}"}}).start()
              for index, name in enumerate([MARKUP, "b-1", "c-1"])]
    path = f"desktops/{quote(MARKUP, safe='')}"
    agents[0].post(f"{path}/presence", {"presence": "connected", "user": ODD_USER})
    console = consoles([entry_for(agent, name) for agent, name in zip(agents, [f"a {MARKUP}", "b", "c"])])
    page.open(console)
    page.await_text("#tiles", "3 OK")
    page.press("/", "script")
    page.await_text("#found-table td.user", PRINTED_USER)
    page.press(Keys.TAB, Keys.TAB, Keys.ENTER, Keys.TAB, Keys.ENTER)
    until(lambda: agents[0].get(path)["held_until"])
    page.await_text("#found-table", "Held")
    assert page.run("return document.querySelectorAll('img, script').length") == 2

    page.find("#memory").send_keys("999999")
    until(lambda: page.texts("#placement-table td.why") == ["No: it would run out of memory"] * 3, pause=0.2)
    agents[2].kill()
    page.await_text("#alerts", "c The host is unreachable")
    page.await_text("#host-table tbody tr:first-child", "cUnreachable")
    assert_fits_a_phone_and_follows_dark_mode(page)
    agents[2].start()
    page.await_text("#tiles", "3 OK")
    assert not page.texts("#alerts")
