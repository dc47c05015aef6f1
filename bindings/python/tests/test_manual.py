import doctest
import importlib.metadata
import re

import truearc


def test_the_manuals_examples_run_and_print_what_they_show(root):
    text = (root / "docs/python.md").read_text()
    assert (root / "examples/python/test_pymunk.py").read_text() in text
    sessions = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", text))
    examples = doctest.DocTestParser().get_doctest(sessions, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried > 5 and not failed
    assert doctest.testmod(truearc) == (0, 3)


def test_the_wheel_has_a_readme_whose_examples_run():
    text = importlib.metadata.metadata("truearc")["Description"]
    examples = doctest.DocTestParser().get_doctest(text, {}, "README.md", None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, 6)
