"""These tests are of the installed wheel. They read the checkout only for its data."""

from pathlib import Path

import pytest

import truearc


@pytest.fixture
def root():
    return Path(__file__).parents[3]


@pytest.fixture
def drop():
    return truearc.Scenario(position=[20], velocity=[0], gravity=[-10], duration=1, hz=60)
