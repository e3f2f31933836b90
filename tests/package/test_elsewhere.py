"""Rouse away from this checkout: unpacked from the package, installed by CMake, and built from a clone."""
import os
import re
import signal
import subprocess
from pathlib import Path

from daemon import NO_PROXY, ROOT, until


def assert_demo_serves(command, folder, timeout=120):
    log = folder / "demo.log"
    with open(log, "w") as out:
        demo = subprocess.Popen([*command, "--desktops", "2", "--listen", "127.0.0.1:0"], cwd=folder, stdout=out,
                                stderr=out, start_new_session=True)
    try:
        def welcomed():
            assert demo.poll() is None, log.read_text()
            return re.search(r"Page: +(\S+)/#", log.read_text())
        with NO_PROXY.open(until(welcomed, timeout, pause=0.5)[1] + "/healthz") as reply:
            assert reply.status == 200
    finally:
        if demo.poll() is None:
            os.killpg(demo.pid, signal.SIGTERM)
    assert demo.wait(90) == 0


def files_under(root):
    """As Debian's packaging moves and compresses them."""
    names = (str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())
    return {re.sub(r"^usr/|\.gz$", "", name).replace("vendor-completions", "site-functions") for name in names}


def test_the_demo_runs_from_the_unpacked_package_on_its_own_libraries(package, tmp_path):
    subprocess.run(["dpkg-deb", "-x", package, tmp_path], check=True)
    loaded = subprocess.check_output(["ldd", tmp_path / "usr/bin/rouse"], text=True)
    assert Path(re.search(r"librouse_numeric\S* => (\S+)", loaded)[1]).is_relative_to(tmp_path)
    assert_demo_serves([tmp_path / "usr/bin/rouse", "demo"], tmp_path)


def test_every_link_in_the_installed_pages_leads_to_a_file(package, tmp_path):
    subprocess.run(["dpkg-deb", "-x", package, tmp_path], check=True)
    links = [page.parent / target for page in (tmp_path / "usr/share/doc/rouse").rglob("*.md")
             for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())]
    assert len(links) > 50 and [link for link in links if not link.exists()] == []


def test_cmake_installs_the_same_tree_and_keeps_edited_settings(package, tmp_path):
    def install():
        subprocess.run(["cmake", "--install", ROOT / "build-package"], check=True, stdout=subprocess.DEVNULL,
                       env={**os.environ, "DESTDIR": str(tmp_path / "cmake")})
    subprocess.run(["dpkg-deb", "-x", package, tmp_path / "deb"], check=True)
    install()
    debians_own = {"share/doc/rouse/changelog", "share/doc/rouse/copyright"}
    assert files_under(tmp_path / "cmake") == files_under(tmp_path / "deb") - debians_own
    settings = tmp_path / "cmake/etc/rouse/rouse.yaml"
    settings.write_text("edited")
    install()
    assert settings.read_text() == "edited"


def test_the_demo_runs_from_a_clone(tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), tmp_path / "clone"], check=True)
    assert_demo_serves([tmp_path / "clone/dev", "run"], tmp_path, timeout=3600)
