"""`jamtui doctor`, pointed only at ports that the tests own."""

import re
import socket

import pytest

from jamtui.cli.main import main
from tests.support.model_servers import ClaudeServer
from tests.support.osc_listener import OscListener


@pytest.fixture
def doctor(tmp_path, capsys):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"

        def examine(*flags, ghci="no-such-ghci"):
            config = tmp_path / "config.toml"
            config.write_text(f'[tidal]\nghci = "{ghci}"\n[dirt]\nlook_at = "{address}"\n')
            code = main(["doctor", "--config", str(config), *flags])
            printed = capsys.readouterr()
            return code, re.sub(" +", " ", printed.out + printed.err)

        examine.silent_address = address
        yield examine


@pytest.mark.needs("ghci")
def test_it_finds_tidal_and_superdirt_and_prints_the_loader_line(doctor):
    with OscListener() as listener:
        code, text = doctor("--dirt", f"127.0.0.1:{listener.port}", ghci="ghci")
    assert code == 0
    assert re.search(r"^ok Tidal 1\.\d+", text, re.MULTILINE)
    assert f"ok SuperDirt answers at 127.0.0.1:{listener.port}" in text
    assert re.search(r'note instruments .*\n load\(".*\.scd"\);\n', text)


@pytest.mark.needs("ghci")
def test_what_was_asked_for_and_is_missing_fails_with_its_cure(doctor):
    flags = ("--tidal", "ghci", "--dirt", doctor.silent_address)
    code, text = doctor(*flags, ghci="ghci -hide-all-packages -package base")
    assert code == 1
    assert "FAIL Tidal this GHCi has no Tidal; run `cabal install" in text
    assert "FAIL SuperDirt no answer" in text
    assert "2 problems to mend" in text


def test_what_can_be_done_without_is_a_note_and_no_model_is_asked_unless_chosen(
    doctor, monkeypatch
):
    with ClaudeServer(lambda *_: "{}") as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        code, text = doctor("--dirt", "none")
        assert (code, server.calls, server.gets) == (0, [], [])
        assert "note GHCi `no-such-ghci` was not found" in text
        assert "ok model" in doctor("--dirt", "none", "--model", server.choice)[1]
        assert server.calls or server.gets


def test_a_wrong_address_is_one_line(doctor):
    code, text = doctor("--dirt", "nonsense")
    assert (code, text.count("\n")) == (2, 1)
