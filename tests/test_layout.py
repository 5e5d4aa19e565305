import ast
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import tienlen_sim
from tienlen_sim.experiments.registry import KINDS, kind_named


def test_no_class_name_is_used_twice():
    names = Counter(
        node.name
        for source in Path(tienlen_sim.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(source.read_bytes()))
        if isinstance(node, ast.ClassDef)
    )
    assert "Result" in names
    assert [name for name, uses in names.items() if uses > 1] == []


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_experiment_has_a_result_a_command_a_screen_and_a_report(kind):
    assert kind_named(kind).kind == kind
    for package, name in {"cli": kind, "cli.screens": "draw", "report.kinds": "sections"}.items():
        assert callable(getattr(import_module(f"tienlen_sim.{package}.{kind}"), name))
