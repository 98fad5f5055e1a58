"""Every setting with its default. A flag beats `config.toml`, which beats these."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from jamtui.config.files import read_toml
from jamtui.config.folders import config_folder

Mode = Literal["ask", "auto"]
Port = Annotated[int, Meta(ge=0, le=65535)]


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class MusicSettings(Section, frozen=True):
    style: str = "trance"
    brief: str = ""
    bpm: Annotated[int, Meta(ge=40, le=240)] | None = None
    mode: Mode = "ask"
    bars_per_move: Annotated[int, Meta(ge=1, le=64)] | None = None


class TidalSettings(Section, frozen=True):
    player: str = "auto"
    """`auto`, `ghci`, `builtin` or `tmux:PANE`."""
    ghci: str = "ghci"
    boot: str | None = None
    channels: str | None = None
    tempo: Literal["lead", "follow"] | None = None
    beats_per_cycle: Annotated[int, Meta(ge=1, le=16)] = 4
    latency: Annotated[float, Meta(ge=0.01, le=2)] = 0.1


class DirtSettings(Section, frozen=True):
    target: str = "auto"
    """`auto`, `embedded`, `none` or `HOST:PORT`."""
    look_at: str = "127.0.0.1:57120"
    """Where `auto` looks for a running SuperDirt."""
    samples: tuple[str, ...] = ()
    device: str | None = None
    cue_orbit: Annotated[int, Meta(ge=0, le=63)] | None = None


class AgentSettings(Section, frozen=True):
    model: str = "none"
    judge: str = "builtin"
    move_model: str = "claude-haiku-5-5"
    plan_model: str = "claude-sonnet-5-6"
    local_model: str | None = None
    llama_server: str | None = None
    """A command that starts the local server; jamtui stops it again."""
    spend_limit: Annotated[float, Meta(ge=0)] = 1.0
    """US dollars for one run."""
    rivals: Literal["builtin", "random"] = "builtin"
    voice: str = "off"
    """`off`, `espeak` or `piper:VOICE.onnx`."""


class RemoteSettings(Section, frozen=True):
    editor: bool = True
    audience_port: Port | None = None
    osc_port: Port | None = None
    midi_input: str | None = None
    midi: dict[str, str] = {}
    """From `note 36` or `cc 20` to an action."""


class ScreenSettings(Section, frozen=True):
    theme: str = "dark"
    stage: bool = False
    blind: bool = False


class Settings(Section, frozen=True):
    music: MusicSettings = field(default_factory=MusicSettings)
    tidal: TidalSettings = field(default_factory=TidalSettings)
    dirt: DirtSettings = field(default_factory=DirtSettings)
    agents: AgentSettings = field(default_factory=AgentSettings)
    remote: RemoteSettings = field(default_factory=RemoteSettings)
    screen: ScreenSettings = field(default_factory=ScreenSettings)
    keys: dict[str, str] = {}


def load_settings(path: Path | None = None) -> Settings:
    """The named file, or else the user's `config.toml` if they have one."""
    usual = config_folder() / "config.toml"
    if path is None and not usual.exists():
        return Settings()
    return read_toml(path or usual, Settings)
