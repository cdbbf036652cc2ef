"""Drives a headless Chromium through its DevTools pipe, with the input events of a real user."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

Point = tuple[float, float]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    def __init__(self, folder: Path) -> None:
        self.downloads = folder / "downloads"
        # Chromium reads commands from descriptor 3 and answers on 4.
        script = 'source docs/images/chromium.sh; headless_chromium "$@" 3<&0 4>&1 </dev/null &>/dev/null'
        self.process = subprocess.Popen(
            ["bash", "-c", script, "-", str(folder / "profile"), "--remote-debugging-pipe"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.received = b""
        self.calls = 0
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads), eventsEnabled=True)
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self) -> None:
        # It ends when its pipe does.
        self.process.communicate()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.received:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.received += more
        text, self.received = self.received.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def wait_for(self, method: str, **wanted: Any) -> Any:
        """The next such event."""
        while True:
            for event in self.events:
                if event["method"] == method and wanted.items() <= event["params"].items():
                    self.events.remove(event)
                    return event["params"]
            self.receive()

    def take_errors(self) -> list[str]:
        """Exceptions, and what the page's policy refused."""
        kinds = ("Runtime.exceptionThrown", "Log.entryAdded")
        errors = [json.dumps(event["params"]) for event in self.events if event["method"] in kinds]
        self.events.clear()
        return errors

    def open(self, url: str, phone: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=360 if phone else 1280, height=900,
                  deviceScaleFactor=1, mobile=phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone, maxTouchPoints=2)
        # Otherwise an address that differs only after its # would not load anew.
        for each in ("about:blank", url):
            self.call("Page.navigate", url=each)
            self.wait_for("Page.loadEventFired")

    def ask(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def until(self, expression: str) -> None:
        for _ in range(600):
            if self.ask(expression):
                return
            time.sleep(0.05)
        raise AssertionError(f"never true: {expression}")

    def each(self, selector: str, value: str = "it.textContent") -> list[Any]:
        return list(self.ask(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {value})"))

    def place(self, selector: str, across: float = 0.5) -> Point:
        """A point on the first such element, which is scrolled into view."""
        box = self.ask(f"""{{
            const it = document.querySelector({json.dumps(selector)});
            it.scrollIntoView({{block: 'nearest'}});
            it.getBoundingClientRect().toJSON() }}""")
        return box["x"] + across * box["width"], box["y"] + box["height"] / 2

    def drag(self, start: Point, end: Point) -> None:
        for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def click(self, selector: str) -> None:
        point = self.place(selector)
        self.drag(point, point)

    def press(self, *keys: str, shift: bool = False) -> None:
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=8 * shift,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0), text="\r" * (key == "Enter"))

    def touch(self, *fingers: tuple[Point, Point]) -> None:
        """Moves each finger from its first point to its second, and lifts them."""
        moves = 8 if any(start != end for start, end in fingers) else 0
        for move in range(moves + 1):
            part = move / max(moves, 1)
            points = [{"id": finger, "x": x0 + (x1 - x0) * part, "y": y0 + (y1 - y0) * part}
                      for finger, ((x0, y0), (x1, y1)) in enumerate(fingers)]
            self.call("Input.dispatchTouchEvent", type="touchMove" if move else "touchStart", touchPoints=points)
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def download(self, button: str) -> Path:
        self.click(button)
        name: str = self.wait_for("Browser.downloadWillBegin")["suggestedFilename"]
        self.wait_for("Browser.downloadProgress", state="completed")
        return self.downloads / name
