"""The viewer in a real browser."""

import base64
import io

import numpy as np
from PIL import Image

from conftest import eventually

VIEWER = "(await import('./js/main.js')).viewer"
DROP = """async (files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files)
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


class Page:
    def __init__(self, browser, url, size=(1000, 640), **options):
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(
            viewport=viewport, permissions=["clipboard-read", "clipboard-write"], **options
        )
        self.tab = self.context.new_page()
        self.faults, self.requests = [], []
        self.tab.on("pageerror", lambda error: self.faults.append(error))
        self.tab.on("request", lambda request: self.requests.append(request.url))
        self.tab.goto(url)

    def close(self):
        self.context.close()
        assert not self.faults

    def viewer(self, expression):
        return self.tab.evaluate(f"async () => {{ const viewer = {VIEWER}; return {expression}; }}")

    def picture(self):
        """What the canvas holds, once that is a frame at rest."""
        eventually(
            lambda: (
                self.viewer("!viewer.moving && viewer.link.live")
                and "Still" in self.tab.inner_text("#status")
                and self.viewer("viewer.canvases[0].width == Math.round(viewer.fitted()[0])")
            )
        )
        data = self.viewer("viewer.canvases[0].toDataURL()").partition(",")[2]
        return np.array(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"), int)

    def shows(self, holds):
        return eventually(lambda: holds(self.picture()))

    def open(self, section):
        self.tab.locator("summary", has_text=section).click()

    def choose(self, label, value):
        self.tab.get_by_label(label, exact=True).select_option(value)

    def type(self, label, value):
        field = self.tab.get_by_label(label, exact=True)
        field.fill(str(value))
        field.press("Enter")

    def press(self, name):
        self.tab.get_by_role("button", name=name).click()

    def drag(self, start, end, **options):
        self.tab.mouse.move(*start)
        self.tab.mouse.down(**options)
        self.tab.mouse.move(*end, steps=8)
        self.tab.mouse.up(**options)

    def drop(self, *paths):
        self.tab.evaluate(
            DROP, [(path.name, base64.b64encode(path.read_bytes()).decode()) for path in paths]
        )

    def download(self, name, path):
        with self.tab.expect_download() as started:
            self.press(name)
        started.value.save_as(path)
        return path

    def notice(self):
        return eventually(lambda: self.tab.is_visible("#notice") and self.tab.inner_text("#notice"))
