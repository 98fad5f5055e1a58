import http.client
import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import editor, free_port, headless

HOSTILE = "<img src=x onerror=boom=1><b>hi"
PATIENCE_MS = 60_000


@pytest.fixture
def port(tmp_path):
    """A set with HTML in its title, and so in its first reason, and a surprise coming up."""
    plan, number = tmp_path / "plan.json", free_port()
    phases = ("build", "breakdown", "groove2", "outro")
    arc = [
        {"phase": phase, "bars": bars, "moves": 0}
        for phase, bars in zip(phases, (2, 2, 64, 8), strict=True)
    ]
    track = {"style": "trance", "subgenre": "acid", "key": "A minor", "bpm": 200}
    plan.write_text(
        json.dumps(
            track | {"title": HOSTILE, "progression": [0, 5], "arc": arc, "surprise": "key_lift"}
        )
    )
    flags = ("--tidal", "builtin", "--dirt", "none", "--bars-per-move", 2, "--audience", number)
    with headless(plan, *flags) as jamtui:
        jamtui.says(f"127.0.0.1:{number}")
        yield number


@pytest.mark.needs("chromium")
def test_the_page_follows_the_set_and_its_text_stays_text(port):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"http://127.0.0.1:{port}/")
        expect(page.locator("#title")).to_have_text(HOSTILE, timeout=PATIENCE_MS)
        expect(page.locator("#reasons")).to_contain_text(f"start {HOSTILE}", timeout=PATIENCE_MS)
        expect(page.locator("#lines")).to_contain_text('d1 $ s "jam_kick')
        expect(page.locator("#surprise")).to_contain_text("key lift", timeout=PATIENCE_MS)
        expect(page.locator("#phases .current")).to_have_text("peak")
        with editor() as ghci:
            ghci.evaluate('d11 $ s "bd" {- <script>boom=1</script> -} # pan 0')
        expect(page.locator("#lines")).to_contain_text("<script>boom=1</script>")
        assert page.locator("img, b, body script").count() == 0
        assert page.evaluate("window.boom") is None
        assert page.evaluate("lines.scrollHeight <= lines.clientHeight")
        browser.close()


@pytest.mark.parametrize(
    ("method", "path", "host", "status"),
    [
        ("GET", "/?transparent", "localhost", 200),
        ("POST", "/", "localhost", 501),
        ("GET", "/../audience.py", "localhost", 404),
        ("GET", "/events", "elsewhere.example", 403),
    ],
)
def test_it_serves_only_the_page_and_only_under_its_own_name(port, method, path, host, status):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request(method, path, headers={"Host": f"{host}:{port}"})
    assert connection.getresponse().status == status
