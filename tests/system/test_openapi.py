"""Holds both APIs to their OpenAPI files: every route, every role, and every member of every answer."""
import json
import re
from datetime import datetime
from pathlib import Path

import jsonschema
import pytest
import yaml

from daemon import ROOT, Daemon, until
from web import Console, entry_for, fetch

DOCS = {file.name: yaml.safe_load(file.read_text()) for file in (ROOT / "docs").glob("openapi*.yaml")}
FILES = {"agent": ("openapi.yaml", "agent/api/api.cpp"),
         "console": ("openapi-console.yaml", "agent/console/console_api.cpp")}
BODIES = {"hold": {"for": "1h", "note": "a note"}, "presence": {"presence": "connected", "user": "user"},
          "recover": {"retire": "broker"}}


def resolved(node, file):
    if isinstance(node, list):
        return [resolved(item, file) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" not in node:
        return {key: resolved(value, file) for key, value in node.items()}
    name, pointer = node["$ref"].split("#/")
    target = DOCS[name or file]
    for key in pointer.split("/"):
        target = target[key.replace("~1", "/")]
    return resolved(target, name or file)


def strict(schema):
    """An OpenAPI schema as a JSON Schema that allows no member which it does not describe."""
    schema = dict(schema)
    for part in map(strict, schema.pop("allOf", [])):
        schema = {**part, **schema, "properties": {**part.get("properties", {}), **schema.get("properties", {})},
                  "required": part.get("required", []) + schema.get("required", [])}
    if schema.pop("nullable", False):
        schema["type"] = [schema["type"], "null"]
    if schema.get("properties"):
        schema["properties"] = {name: strict(member) for name, member in schema["properties"].items()}
        schema.setdefault("additionalProperties", False)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = strict(schema[key])
    if "anyOf" in schema:
        schema["anyOf"] = [strict(choice) for choice in schema["anyOf"]]
    return schema


def operations(api):
    file = FILES[api][0]
    return {(method.upper(), path): operation for path, item in resolved(DOCS[file]["paths"], file).items()
            for method, operation in item.items() if method != "parameters"}


def check_reply(operation, reply):
    response = operation["responses"]["default" if reply.status >= 400 else str(reply.status)]
    kind = reply.headers.get_content_type()
    answer = reply.json() if kind == "application/json" else reply.text
    jsonschema.Draft7Validator(strict(response["content"][kind]["schema"])).validate(answer)


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """The demo, once it has trained, so that no list in its answers is empty; and a console on it and a dead host."""
    demo = Daemon(tmp_path_factory.mktemp("demo"), demo=["--desktops", 6]).start()
    console = Console(tmp_path_factory.mktemp("console"), [
        entry_for(demo, "demo"), entry_for(demo, "dead", url=f"{demo.url}/no-agent-here")])
    try:
        until(lambda: demo.get("forecast")["slots"], timeout=600, pause=0.3)
        console.start().await_health(demo="ok", dead="unreachable")
        yield {"agent": demo, "console": console}
    finally:
        for server in (demo, console):
            if server.process:
                server.kill()


@pytest.mark.parametrize("api", FILES)
def test_the_file_is_valid_openapi_and_lists_the_routes_that_the_source_has(api):
    file, source = FILES[api]
    standard = json.loads(Path("/usr/share/openapi-specification/schemas/v3.0/schema.json").read_text())
    jsonschema.Draft4Validator(standard).validate(resolved(DOCS[file], file))
    routes = set(re.findall(r'\{\{"([A-Z]+)", "([^"]+)"', (ROOT / source).read_text())) | {("GET", "healthz")}
    assert {(method, re.sub(r"\{\w+\}", "*", path[1:])) for method, path in operations(api)} == routes


@pytest.mark.parametrize("api, method, path", [(api, *route) for api in FILES for route in operations(api)])
def test_an_operation_admits_its_roles_only_and_answers_as_described(servers, api, method, path):
    server, operation = servers[api], operations(api)[method, path]
    name = servers["agent"].get("desktops")["desktops"][0]["name"]
    tokens = {"nobody": None, "read": server.token("read"), "admin": server.token("admin")}
    if api == "agent":
        tokens.update(broker=server.token("broker"), desktop=server.post(f"desktops/{name}/token")["token"])
    else:
        tokens.update(agent=servers["agent"].token("admin"))
    body = BODIES.get(path.split("/")[-1]) if method == "POST" else None
    if body:
        jsonschema.validate(body, strict(operation["requestBody"]["content"]["application/json"]["schema"]))
    for role, token in tokens.items():
        reply = fetch(server, path.format(desktop=name, host="demo", role="read"), token, method, body)
        admitted = role in operation.get("x-roles", tokens)
        assert reply.status in ((200, 202) if admitted else (401,) if role in ("nobody", "agent") else (403,)), reply
        assert ("ETag" in reply.headers) == (admitted and "304" in operation["responses"])
        check_reply(operation, reply)


def test_the_timeline_is_the_sum_of_the_desktops_own_days(servers):
    demo = servers["agent"]
    slots = demo.get("timeline")["slots"][2:-2]
    sessions = [[datetime.fromisoformat(session[end]).timestamp() for end in ("from", "to")]
                for desktop in demo.get("desktops")["desktops"] for session in demo.desktop(desktop["id"])["sessions"]]
    assert len(slots) >= 43
    for slot in slots:
        start = datetime.fromisoformat(slot["time"]).timestamp()
        seconds = sum(max(0, min(to, start + 1800) - max(since, start)) for since, to in sessions)
        assert slot["in_use"] == pytest.approx(seconds / 1800) and slot["observed"] == pytest.approx(6)
