"""`python3 -m tests.adapters TRUEARC [WORD]` runs every test, or those with WORD in their name."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .engines import ENGINES, Bug, Edit, Engine


@dataclass(frozen=True)
class Project:
    """A copy of an engine's game."""

    truearc: Path
    engine: Engine
    folder: Path

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    def set_up(self) -> None:
        shutil.copytree(Path(__file__).parent / self.engine.adapter, self.folder)
        expect(0, self.run(str(self.truearc), "init", "--adapter", self.engine.adapter))

    def edit(self, pattern: str, edit: Edit) -> None:
        (path,) = self.folder.glob(pattern)
        text = path.read_text(encoding="utf-8")
        assert text.count(edit.old) == 1, f"{path.name} must have `{edit.old}` once"
        path.write_text(text.replace(edit.old, edit.new), encoding="utf-8")

    def build(self) -> None:
        if self.engine.build:
            expect(0, self.run(*self.engine.build))

    def probe(self, *flags: str) -> subprocess.CompletedProcess[str]:
        self.build()
        held, tapped = self.engine.keys
        keys = ["--key", f"{held}@0.25-1.5", "--key", f"{tapped}@0.5-0.75"]
        return self.run(str(self.truearc), "probe", *keys, *flags, "--", *self.engine.command)


def expect(status: int, result: subprocess.CompletedProcess[str], word: str = "") -> str:
    output = result.stdout + result.stderr
    assert result.returncode == status, f"status {result.returncode}, not {status}\n{output}"
    assert word in output, f"no `{word}` in\n{output}"
    return result.stdout


def passes(project: Project) -> None:
    expect(0, project.probe("--json"))


def names_the_cause(bug: Bug, project: Project) -> None:
    project.edit(project.engine.source, bug.edit)
    answer = expect(1, project.probe("--json"))
    assert (json.loads(answer)["diagnosis"] or {}).get("cause") == bug.cause, answer


def follows_only_what_is_named(follow: Edit, project: Project) -> None:
    project.edit("truearc_probe.*", follow)
    project.edit(project.engine.source, project.engine.bugs[0].edit)
    passes(project)


def shows_the_games_error(crash: Edit, project: Project) -> None:
    project.edit(project.engine.source, crash)
    expect(2, project.probe(), "kaput")


def refuses_an_unknown_key(project: Project) -> None:
    expect(2, project.probe("--key", "hop@1-2"), "`hop`")


def is_inert_with_no_probe(project: Project) -> None:
    project.build()
    assert "=" not in expect(0, project.run(*project.engine.unprobed))


def tests_of(engine: Engine) -> Iterator[tuple[str, Callable[[Project], None]]]:
    yield "sound", passes
    for bug in engine.bugs:
        yield f"bug in {bug.name}", partial(names_the_cause, bug)
    if engine.crash:
        yield "crash", partial(shows_the_games_error, engine.crash)
    # The adapters that find the numbers are those that press the engine's own keys.
    if engine.follow:
        yield "follow", partial(follows_only_what_is_named, engine.follow)
        yield "unknown key", refuses_an_unknown_key
    if engine.unprobed:
        yield "no probe", is_inert_with_no_probe


def main(truearc: str, word: str = "") -> int:
    count = failures = 0
    for engine in ENGINES:
        for name, test in tests_of(engine):
            if word not in f"{engine.name}: {name}":
                continue
            count += 1
            with tempfile.TemporaryDirectory() as scratch:
                project = Project(Path(truearc).resolve(), engine, Path(scratch) / "game")
                try:
                    project.set_up()
                    test(project)
                except AssertionError as error:
                    failures += 1
                    print(f"FAILED {engine.name}: {name}: {error}")
    print(f"{count} tests, {failures} failures")
    return int(failures > 0 or count == 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
