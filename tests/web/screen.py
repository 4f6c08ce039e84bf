"""The GM's screen in a browser, worked as a GM would work it."""

from playwright.sync_api import expect

from tests.support.browser import LAPTOP
from tests.support.page import application_for

PATIENCE_MS = 30_000  # a busy machine is no fault
expect.set_options(timeout=PATIENCE_MS)


class Screen:
    def __init__(self, tab, host):
        self.tab, self.host, self.faults = tab, host, []
        tab.set_default_timeout(PATIENCE_MS)
        tab.on("pageerror", lambda error: self.faults.append(error))

    def start(self, game, view="", size=LAPTOP):
        """Starts the server, or starts it again, in a tab that remembers nothing."""
        self.host.app = application_for(game and game.path)
        self.tab.context.clear_cookies()
        self.tab.set_viewport_size(size)
        if self.tab.url != "about:blank":
            self.tab.evaluate("sessionStorage.clear()")
        self.open(view)

    def open(self, view=""):
        self.tab.goto(f"{self.host.address}/gm/gm-token/{view}")

    def press(self, name, role="button"):
        """Then waits for the next page, as a GM does who reads it."""
        self.leading_on(self.tab.get_by_role(role, name=name, exact=True).first.click)

    def undo(self):
        self.leading_on(self.tab.get_by_role("button", name="Undo").click)

    def follow(self, name):
        self.press(name, "link")

    def tick(self, name):
        self.leading_on(self.tab.get_by_role("checkbox", name=name).click)

    def type(self, keys):
        """The last key sends the form."""
        self.leading_on(lambda: self.start_typing(keys))

    def start_typing(self, keys):
        """A browser gives autofocus only once it has drawn the page."""
        self.tab.bring_to_front()
        expect(self.tab.locator("body :focus")).to_have_count(1)
        self.tab.keyboard.type(keys)

    def leading_on(self, act):
        self.tab.evaluate("document.body.dataset.old = ''")
        act()
        self.settle()

    def settle(self):
        """Waits until a page that `leading_on` has not marked is in sight, and has been read."""
        self.tab.wait_for_selector(
            "html:not(.sending) > body:not([data-old]) > #said", state="attached"
        )
        self.tab.wait_for_load_state()
        self.tab.evaluate("quietUntil = 0")

    def back(self):
        self.leading_on(lambda: self.tab.evaluate("history.back()"))

    def reload(self):
        self.leading_on(self.tab.reload)

    def says(self, text):
        """Why something was not used."""
        expect(self.tab.locator("#said")).to_contain_text(text)
        expect(self.tab.locator("#said")).to_be_in_viewport()

    def would_undo(self, text):
        expect(self.tab.get_by_role("button", name="Undo")).to_contain_text(
            text, use_inner_text=True
        )

    def box(self, roll):
        return self.tab.get_by_role("textbox", name=roll)

    def field(self, label):
        return self.tab.get_by_label(label, exact=True)

    def fill(self, **values):
        for label, value in values.items():
            self.field(label.replace("_", " ")).fill(str(value))

    def faces(self):
        return [box.input_value() for box in self.tab.locator("[data-die]").all()]

    def ticked(self):
        return [box.get_attribute("value") for box in self.tab.locator("[name=camp]:checked").all()]

    def card(self, name):
        return self.tab.get_by_role("article", name=name)

    def shows(self, text):
        expect(self.tab.get_by_role("main")).to_contain_text(text)
