"""What a player sees at a link that no longer works. With no token, it can fetch no stylesheet."""

from base64 import b64encode
from hashlib import sha256

from starlette.responses import HTMLResponse, Response

_STYLE = """
body { max-width: 26rem; margin: 18vh auto 0; padding: 0 1.5rem; font: 1.1rem/1.5 Georgia, serif;
  background: #f6f0e1; color: #26221a; }
h1 { font-size: 1.6rem; line-height: 1.2; }
@media (prefers-color-scheme: dark) { body { background: #171a15; color: #e8e1cd; } }
"""
_PAGE = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>This link no longer works</title>
<link rel="icon" href="data:,">
<style>{_STYLE}</style>
<h1>This link no longer works</h1>
<p>Ask your GM to show you your QR code, and scan it again.</p>
<p>They may have made new links, or be running another campaign. Nothing of yours is lost.</p>
</html>
"""
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src data:"


def dead_link() -> Response:
    return HTMLResponse(_PAGE, 403, {"Content-Security-Policy": _POLICY})
