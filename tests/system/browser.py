"""A headless Chromium, driven as a user would."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from daemon import until


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                     "disable-component-update", "disable-sync", "disable-dev-shm-usage", "no-proxy-server",
                     "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                     *(["no-sandbox"] if os.geteuid() == 0 else [])):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def emulate(self, width=1280, height=900, scheme="light"):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def open(self, server, role="admin"):
        self.driver.get("about:blank")
        self.driver.get(f"{server.url}/#token={server.token(role)}")
        self.await_text("#tiles", "Desktops")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return until(lambda: self.driver.find_elements("css selector", selector), pause=0.2)[0]

    def texts(self, selector):
        """Of the matching elements that are shown."""
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter(one => one.checkVisibility()).map(one => one.textContent)", selector)

    def await_text(self, selector, text):
        until(lambda: any(text in shown for shown in self.texts(selector)), pause=0.2)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def focused(self):
        return self.driver.switch_to.active_element.accessible_name

    def faults(self):
        """Errors of scripts and of the content policy since the last call. Failed requests are not among them."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["source"] != "network"]
