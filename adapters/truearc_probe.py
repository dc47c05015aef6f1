# Plays a pygame game for `truearc probe`: with no window, on the probe's clock and keys.
# Run: truearc probe --key right@0.25-1.5 --key space@0.5-0.75 -- python truearc_probe.py main.py
#
# A key is named as in pygame, less the K_. The game's own printing goes to standard error.

import collections
import functools
import inspect
import os
import random
import re
import runpy
import sys
import time
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
# pygame 2.6 can do without this package, which takes most of the time that a run needs to start.
sys.modules["pkg_resources"] = None  # type: ignore[assignment]
import pygame

del sys.modules["pkg_resources"]

# What to follow, such as ["player", "camera.zoom"]. If empty, the game's variables and fields.
FOLLOW: list[str] = []
# A name with one of these words reflects the frame rate even in a sound game, or is not motion.
SKIPPED = """acc accum accumulator alpha clock color colour delta dt event fps frame frames lag last
ms now old prev previous remainder step steps tick ticks timestamp"""
# These keep tiles and particles from crowding out the player.
MAX_NUMBERS, MAX_DEPTH, MAX_ITEMS = 100, 5, 8
# Long ago for a cooldown that starts at 0, yet small enough to resolve a frame of a microsecond.
EPOCH = 1000.0
# A game that asks for events this often in one frame is waiting for a key, with no clock.
MAX_POLLS = 20

Getter = Callable[[], Any]
VECTORS = (pygame.Vector2, pygame.Vector3)


def fail(message: str) -> NoReturn:
    print(f"truearc_probe.py: {message}", file=sys.stderr, flush=True)
    os._exit(1)  # The game may catch SystemExit.


def fields(get: Getter) -> Iterator[tuple[str, Getter]]:
    """The parts of a value. Each is read through its owner, which the game may replace."""
    value = get()
    names: list[str] = []
    if isinstance(value, pygame.sprite.AbstractGroup):
        # A sprite's place in its group changes as others die.
        for index, sprite in enumerate(value if len(value) <= MAX_ITEMS else ()):
            yield f"item{index}", functools.partial(lambda it: it, sprite)
    elif isinstance(value, (list, tuple)):
        if len(value) <= MAX_ITEMS:
            is_vector = len(value) <= 3 and all(isinstance(it, (int, float)) for it in value)
            for index in range(len(value)):
                name = "xyz"[index] if is_vector else f"item{index}"
                yield name, functools.partial(lambda it: get()[it], index)
    elif isinstance(value, dict):
        for key in value:
            if isinstance(key, str) and key.isidentifier():
                yield key, functools.partial(lambda it: get()[it], key)
    elif isinstance(value, VECTORS):
        names = list("xyz"[: len(value)])
    elif isinstance(value, (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))):
        names = ["x", "y"]
    elif is_from_game(getattr(sys.modules.get(type(value).__module__), "__file__", None)):
        names = [name for name in dir(value) if not name.endswith("_")]
    elif isinstance(value, (types.SimpleNamespace, pygame.sprite.Sprite)):
        names = list(vars(value))
    elif isinstance(value, types.ModuleType):
        names = list(vars(value)) if is_from_game(vars(value).get("__file__")) else []
    for name in names:
        if not isinstance(inspect.getattr_static(value, name, None), property):
            yield name, functools.partial(lambda it: getattr(get(), it, None), name)


def is_from_game(file: str | None) -> bool:
    path = os.path.abspath(file or __file__)
    is_own = path == os.path.abspath(__file__) or "site-packages" in path
    return path.startswith((os.getcwd(), sys.path[0])) and os.path.isfile(path) and not is_own


def variables() -> Iterator[tuple[str, Getter]]:
    """The globals and locals of the game's running functions, from the outermost."""
    taken: dict[str, object] = {}
    for call in reversed(inspect.stack(0)):
        for scope in ("f_globals", "f_locals") if is_from_game(call.filename) else ():
            get = functools.partial(getattr, call.frame, scope)
            for name, value in list(get().items()):
                label = type(value).__name__.lower() if name == "self" else name
                if taken.setdefault(label, value) is not value:
                    label = f"{call.function.strip('<>')}.{label}"
                yield label, functools.partial(lambda it, key: it()[key], get, name)


def is_within(name: str, label: str) -> bool:
    return f".{name}." in f".{label}."


def find_numbers() -> dict[str, Getter]:
    """Searches breadth first, so that each number gets its shortest label."""
    found: dict[str, Getter] = {}
    seen = {}
    queue = collections.deque(variables())
    while queue:
        label, get = queue.popleft()
        name, value = label.rpartition(".")[2], get()
        words = re.findall("[a-z]+", re.sub("([a-z])([A-Z])", r"\1_\2", name).lower())
        is_constant = name.isupper() or name.startswith(("K_", "__"))
        is_skipped = is_constant or set(words) & set(SKIPPED.split())
        if is_skipped and not any(is_within(name, it) for it in FOLLOW):
            continue
        if isinstance(value, (int, float)) and not isinstance(value, bool):
            if not FOLLOW or any(is_within(it, label) for it in FOLLOW):
                found.setdefault(label, get)
        elif id(value) not in seen and label.count(".") < MAX_DEPTH:
            seen[id(value)] = value
            queue.extend((f"{label}.{part}", getter) for part, getter in fields(get))
    if not all(any(is_within(name, label) for label in found) for name in FOLLOW):
        return {}
    labels = sorted(found, key=lambda it: not re.search("player|camera", it.lower()))
    return {label: found[label] for label in labels[:MAX_NUMBERS]}


class Milliseconds(float):
    """Exact, where pygame's are whole. It still serves in `images[ticks // 100 % 4]`."""

    def __index__(self) -> int:
        return int(self)

    def __floordiv__(self, other: float) -> Any:
        quotient = float(self) // other
        return int(quotient) if isinstance(other, (int, Milliseconds)) else quotient

    def __sub__(self, other: float) -> float:
        return Milliseconds(float(self) - other)

    def __rsub__(self, other: float) -> float:
        return Milliseconds(other - float(self))

    def __add__(self, other: float) -> float:
        return Milliseconds(float(self) + other)

    def __mod__(self, other: float) -> float:
        return Milliseconds(float(self) % other)

    __radd__ = __add__


class Keys(set[int]):
    def __getitem__(self, key: int) -> bool:
        return key in self


@functools.cache
def key_code(name: str) -> int:
    for spelling in (name.lower(), name.upper()):
        if hasattr(pygame, f"K_{spelling}"):
            return int(getattr(pygame, f"K_{spelling}"))
    fail(f"pygame has no key `{name}`. Name one such as right, space, return or a")


class Probe:
    def __init__(self) -> None:
        self.frame = self.rows = self.polls = 0
        self.now, self.dt = 0.0, 1 / int(os.environ["TRUEARC_HZ"])
        self.has_clock = False
        self.keys = self.last_keys = Keys()
        self.timers: dict[int, tuple[pygame.event.Event, Iterator[float], float]] = {}
        self.getters: dict[str, Getter] = {}
        self.values: dict[str, float] = {}
        self.output = sys.stdout

    def print_state(self) -> None:
        """A number has its first value until the game makes it, and its last once it is gone."""
        self.getters = self.getters or find_numbers()
        for label, get in self.getters.items():
            try:
                self.values[label] = float(get())
            except (LookupError, TypeError, ValueError):
                pass
        if self.values:
            row = " ".join([f"{label}={value!r}" for label, value in self.values.items()])
            self.output.write(f"{row}\n" * (self.frame - self.rows))
            self.rows = self.frame

    def next_frame(self) -> None:
        if self.frame:
            self.print_state()
        words = sys.stdin.readline().split()
        if not words:
            if self.rows < self.frame:
                fail(f"found no numbers to follow. FOLLOW is {FOLLOW}")
            self.output.flush()
            os._exit(0)
        self.frame, self.polls = self.frame + 1, 0
        self.dt = float(words[0])
        self.now += self.dt
        self.last_keys, self.keys = self.keys, Keys(map(key_code, words[1:]))
        for key in sorted(self.keys ^ self.last_keys):
            kind = pygame.KEYDOWN if key in self.keys else pygame.KEYUP
            text = chr(key) if key < 128 else ""
            pygame.event.post(pygame.event.Event(kind, key=key, mod=0, unicode=text, scancode=0))
        for kind, (event, later, due) in self.timers.items():
            while due <= self.now:
                pygame.event.post(event)
                due = next(later, float("inf"))
            self.timers[kind] = event, later, due

    def flip(self, *_: object) -> None:
        if not self.has_clock:
            self.next_frame()

    def set_timer(self, event: Any, millis: float, loops: int = 0) -> None:
        event = pygame.event.Event(event) if isinstance(event, int) else event
        self.timers.pop(event.type, None)
        if millis > 0:
            start = self.now
            times = (start + count * millis / 1000 for count in range(1, (loops or 2**31) + 1))
            self.timers[event.type] = event, times, next(times)

    def wait_for_event(self, *_: object) -> pygame.event.Event:
        while not (event := pygame.event.poll()):
            self.next_frame()
        return event


def replace_clock_and_keys(probe: Probe) -> None:
    class Clock:
        def __init__(self) -> None:
            self.frame = probe.frame

        def tick(self, framerate: float = 0) -> float:
            # Another clock, or the first flip, may have begun this frame.
            if self.frame == probe.frame:
                probe.next_frame()
            self.frame, probe.has_clock = probe.frame, True
            return self.get_time()

        def get_time(self) -> float:
            return Milliseconds(probe.dt * 1000)

        def get_fps(self) -> float:
            return 1 / probe.dt

        tick_busy_loop, get_rawtime = tick, get_time

    def get_events(*kinds: Any, **named: Any) -> Any:
        probe.polls += 1
        if probe.polls > MAX_POLLS:
            probe.next_frame()
        return take_events(*kinds, **named)

    take_events = pygame.event.get
    vars(pygame).update(Clock=Clock)
    vars(pygame.display).update(flip=probe.flip, update=probe.flip)
    vars(pygame.event).update(get=get_events, wait=probe.wait_for_event)
    vars(pygame.time).update(
        Clock=Clock,
        get_ticks=lambda: Milliseconds(probe.now * 1000),
        set_timer=probe.set_timer,
        wait=lambda millis: millis,
        delay=lambda millis: millis,
    )
    vars(pygame.key).update(
        get_pressed=lambda: probe.keys,
        get_just_pressed=lambda: Keys(probe.keys - probe.last_keys),
        get_just_released=lambda: Keys(probe.last_keys - probe.keys),
    )
    for name in ("time", "perf_counter", "monotonic"):
        setattr(time, name, lambda: EPOCH + probe.now)
        setattr(time, f"{name}_ns", lambda: round((EPOCH + probe.now) * 1e9))
    vars(time).update(sleep=lambda _: None)


def skip_drawing(probe: Probe) -> None:
    """Clips the window to nothing, and so too a canvas that is scaled to fill it each frame."""
    set_mode = pygame.display.set_mode
    scaled_in: dict[int, int] = {}

    def open_window(size: Any = (0, 0), *_: object, **__: object) -> pygame.Surface:
        window = set_mode(size)
        window.set_clip((0, 0, 0, 0))
        return window

    def scale(original: Any, surface: pygame.Surface, size: Any, *rest: Any, **named: Any) -> Any:
        window = pygame.display.get_surface()
        if window and tuple(size) == window.get_size():
            last_frame, scaled_in[id(surface)] = scaled_in.get(id(surface)), probe.frame
            if last_frame == probe.frame - 1:
                surface.set_clip((0, 0, 0, 0))
                return window
        return original(surface, size, *rest, **named)

    vars(pygame.display).update(set_mode=open_window)
    for name in ("scale", "smoothscale"):
        setattr(pygame.transform, name, functools.partial(scale, getattr(pygame.transform, name)))


if __name__ == "__main__":
    if "TRUEARC_HZ" not in os.environ or len(sys.argv) < 2:
        fail("run it as `truearc probe --key right@0.25-1.5 -- python truearc_probe.py main.py`")
    probe = Probe()
    replace_clock_and_keys(probe)
    skip_drawing(probe)
    random.seed(1)
    if "numpy" in sys.modules:  # pygame imports it, if it is installed.
        sys.modules["numpy"].random.seed(1)
    sys.stdout = sys.stderr
    del sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
