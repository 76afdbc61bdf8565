"""The folder that keeps a calibration's gates, each in a subfolder of its own."""

import dataclasses
import json
import pathlib
import shutil
from typing import Any

SETTINGS_FILE = "settings.json"
RECORD_FILE = "calibration.json"


@dataclasses.dataclass(frozen=True)
class Settings:
    """What all gates of a folder must have in common."""

    subject: str
    gate_flags: list[str]
    programs_sha256: str


@dataclasses.dataclass(frozen=True)
class Record:
    """What the calibration knows of a gate, and its gate.json does not say."""

    started: float
    seconds: float
    beside_neighbour: bool
    slowdowns: dict[str, int]
    exit_status: int
    command: list[str]
    variables: dict[str, str]


@dataclasses.dataclass(frozen=True)
class Verdict:
    label: str
    slowdown: int
    word: str
    reason: str
    threshold: float
    ratio: float | None
    seconds: float
    # These are the best samples of the base and the candidate in the first pair, if there was one.
    first_pair_s: tuple[float, float] | None


@dataclasses.dataclass(frozen=True)
class Gate:
    name: str
    record: Record
    verdicts: list[Verdict]
    # These are the gate's changed rules, notices and warnings.
    remarks: list[str]

    @property
    def identical(self) -> bool:
        return not any(self.record.slowdowns.values())


def write(path: pathlib.Path, value: Settings | Record) -> None:
    path.write_text(json.dumps(dataclasses.asdict(value), indent=1) + "\n", encoding="utf-8")


def read_settings(out: pathlib.Path) -> Settings:
    return Settings(**json.loads((out / SETTINGS_FILE).read_text(encoding="utf-8")))


def gate_folders(out: pathlib.Path) -> list[pathlib.Path]:
    return [path.parent for path in out.glob(f"*-[0-9]*-*/{RECORD_FILE}")]


def claim(out: pathlib.Path, settings: Settings, restart: bool) -> None:
    """Refuses to mix in gates of other programs or flags, which would skew the rates."""
    out.mkdir(parents=True, exist_ok=True)
    earlier = gate_folders(out)
    if restart:
        for folder in earlier:
            shutil.rmtree(folder)
    elif earlier and read_settings(out) != settings:
        raise ValueError(
            f"{out} holds gates of other programs or flags; give --restart, or another --out"
        )
    write(out / SETTINGS_FILE, settings)


def read_verdict(fields: dict[str, Any], slowdowns: dict[str, int]) -> Verdict:
    # A benchmark has no case of its own. Its name is the variant's, followed by the case.
    variant = "/".join(fields["variant"].split("/")[:3])
    pairs = fields["pair_times"]
    return Verdict(
        label=" on ".join(filter(None, [fields["variant"], fields["case"]])),
        slowdown=slowdowns[variant],
        word=fields["verdict"],
        reason=fields["reason"],
        threshold=fields["threshold"],
        ratio=fields["ratio"],
        seconds=fields["duration_s"],
        first_pair_s=(pairs[0]["base_s"], pairs[0]["candidate_s"]) if pairs else None,
    )


def read_gate(folder: pathlib.Path) -> Gate:
    record = Record(**json.loads((folder / RECORD_FILE).read_text(encoding="utf-8")))
    gate = json.loads((folder / "gate.json").read_text(encoding="utf-8"))
    verdicts = [read_verdict(each, record.slowdowns) for each in gate["verdicts"]]
    remarks = [*gate["rule_changes"], *gate["notices"], *gate["warnings"]]
    return Gate(folder.name, record, verdicts, remarks)


def read_gates(out: pathlib.Path) -> list[Gate]:
    """Returns every finished gate, in the order in which they ran."""
    return sorted(map(read_gate, gate_folders(out)), key=lambda gate: gate.record.started)
