"""Who a request is about, and what its sender learns."""
from daemon import hypervisor_with


def test_a_broker_learns_nothing_personal_from_a_wake(daemons, tmp_path):
    daemon = daemons({"hypervisor": {"uri": hypervisor_with(tmp_path, ["desk"])}}).start()
    daemon.post("desktops/desk/presence", {"presence": "connected", "user": "ann"})
    assert daemon.post("desktops/desk/wake")["user"] == "ann"
    assert daemon.post("desktops/desk/wake", token=daemon.token("broker")) == {
        "name": "desk", "power": "running", "presence": "connected"}


def test_a_name_that_fits_two_desktops_is_refused_with_their_ids(daemons, tmp_path):
    daemon = daemons({"hypervisor": {"uri": hypervisor_with(tmp_path, ["Desk", "DESK"])}}).start()
    ids = [daemon.desktop(name)["id"] for name in ["Desk", "DESK"]]
    status, answer = daemon.call("POST", "desktops/desk/wake")
    assert status == 409 and all(one in answer["error"] for one in ids)


def test_an_ignored_account_that_connects_beside_a_disconnected_user_is_nobody(daemons, tmp_path):
    daemon = daemons({"hypervisor": {"uri": hypervisor_with(tmp_path, ["desk"])},
                      "presence": {"ignore_users": ["SÉRVICE"]}}).start()
    for users, connected, presence in [(["ann", "sérvice"], ["ann", "sérvice"], "connected"),
                                       (["ann", "sérvice"], ["sérvice"], "disconnected"),
                                       (["sérvice"], ["sérvice"], "logged-off")]:
        push = {"source": "guest", "presence": "connected", "users": users, "connected_users": connected}
        assert daemon.post("desktops/desk/presence", push)["presence"] == presence
