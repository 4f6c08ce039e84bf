"""Reads a page's form and links as a browser would, so that a test sends what a GM would send."""

import html
import re
from html.parser import HTMLParser


class Form(HTMLParser):
    """The last form of a page, with the values that it starts with."""

    def __init__(self, page, text):
        super().__init__()
        self.page, self.fields, self.open, self.file = page, {}, None, None
        self.feed(text[text.rindex("<form") : text.rindex("</form>")])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        if tag == "form":
            self.action = given["action"]
        elif kind == "file":
            self.file = name
        elif tag == "input" and (kind not in ("checkbox", "radio") or "checked" in given):
            self.fields.setdefault(name, []).append(given.get("value", "on") or "")
        elif tag in ("select", "textarea"):
            self.open, self.fields[name] = name, []
        elif tag == "option" and ("selected" in given or not self.fields[self.open]):
            self.fields[self.open] = [given.get("value")]

    def handle_data(self, data):
        if self.lasttag in ("option", "textarea") and self.fields.get(self.open) in ([], [None]):
            self.fields[self.open] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None

    def send(self, upload=None, **typed):
        return self.page.client.post(
            self.page.root + self.action,
            data=self.fields | typed,
            files={self.file: upload} if upload else None,
            follow_redirects=True,
        )


def form_in(page, response):
    return Form(page, response.text)


def link_in(response, name):
    """The address of the link with that text or label."""
    for address, rest in re.findall(r'<a [^>]*?href="([^"]*)"(.*?)</a>', response.text):
        if re.search(f'(>{re.escape(name)}$)|"{re.escape(name)}"', html.unescape(rest)):
            return html.unescape(address)
    raise AssertionError(f"There is no link {name} in: {text_of(response)}")


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())
