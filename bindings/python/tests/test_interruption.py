import signal

import pytest

import truearc


class Alarm(Exception):
    pass


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer's signal")
def test_signals_are_handled_during_long_work():
    drag = {"law": "quadratic", "coefficient": 0.05}
    throw = truearc.Scenario(
        position=[0], velocity=[8], gravity=[-9], drag=drag, duration=9, hz=1e5
    )
    rings = []

    # Signals that wait for the work to end are handled as one.
    def ring(number, frame):
        rings.append(number)
        if len(rings) == 4:
            raise Alarm

    previous = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.04, 0.04)
        with pytest.raises(Alarm):
            truearc.compare(throw, hz=[100000, 90000, 80000])
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
