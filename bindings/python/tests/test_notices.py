import importlib.metadata
import runpy

import pytest


def test_the_wheel_has_the_licences_of_crates_that_ship_none():
    (file,) = (it for it in importlib.metadata.files("truearc") if it.name == "NOTICES")
    sections = file.read_text("utf-8").split("\n== ")
    for crate, words in [
        ("dashu-float", "Permission is hereby granted"),
        ("dashu-int", "Tomek Czajka"),
        ("include_dir", "Permission is hereby granted"),
        ("plotters", "Permission is hereby granted"),
        ("quadrature", "Redistribution and use"),
    ]:
        assert any(f"{crate} " in it.partition("\n")[0] and words in it for it in sections), crate


def test_a_missing_licence_stops_the_build(root, tmp_path):
    texts_of = runpy.run_path(root / "bindings/notices.py")["texts_of"]
    crate = {"name": "thing", "manifest_path": tmp_path / "Cargo.toml", "license": "Zlib OR MIT"}
    (tmp_path / "LICENSE").write_text("../LICENSE")
    with pytest.raises(SystemExit, match="thing"):
        texts_of(crate)
    mit = (root / "LICENSE-MIT").read_text().strip()
    (tmp_path / "license-mit").write_text(mit)
    assert texts_of(crate) == [mit]
    with pytest.raises(SystemExit, match="no text of Zlib"):
        texts_of(crate | {"license": "MIT AND Zlib"})
