"""Small faults to put into Python source, one at a time."""

import ast
import random
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

# The order in which `sample` draws. Code that runs at import is the hardest to select tests for.
LEVELS = ["function", "module", "class", "function"]


class Mutant(NamedTuple):
    file: Path
    line: int
    first: int
    last: int
    text: str


def replacement(node: ast.AST) -> str | None:
    """A faulty version of `node`, if it is of a kind that is mutated."""
    match node:
        case ast.Constant(value=bool() as value):
            return str(not value)
        case ast.Constant(value=int() as value):
            return str(value + 1)
        case ast.Compare():
            return f"(not {ast.unparse(node)})"
        case ast.BoolOp(op=op, values=values):
            other = ast.Or() if isinstance(op, ast.And) else ast.And()
            return f"({ast.unparse(ast.BoolOp(other, values))})"
        case ast.Return(value=ast.expr()):
            return "return None"
    return None


def trees(source: Path) -> Iterator[tuple[Path, ast.Module]]:
    for file in sorted(source.rglob("*.py")):
        if not {"test", "tests"} & set(file.relative_to(source).parts):
            yield file, ast.parse(file.read_bytes())


def in_place_of(file: Path, node: ast.AST, text: str | None) -> Mutant | None:
    if text and isinstance(node, ast.expr | ast.stmt) and node.lineno == node.end_lineno:
        return Mutant(file, node.lineno, node.col_offset, node.end_col_offset or 0, text)
    return None


def mutants(source: Path) -> Iterator[Mutant]:
    """Every fault in logic or in a number."""
    for file, tree in trees(source):
        for node in ast.walk(tree):
            if mutant := in_place_of(file, node, replacement(node)):
                yield mutant


def live_nodes(node: ast.AST, level: str) -> Iterator[tuple[ast.AST, str]]:
    """Each node with the level at which it runs, less those that a test would seldom notice."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return
        # Positions inside an f-string differ between versions of Python.
        case ast.JoinedStr():
            return
    yield node, level
    for field, value in ast.iter_fields(node):
        inner = level
        if field in ("annotation", "returns"):
            continue
        if field == "body" and isinstance(
            node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
        ):
            inner = "function"
        elif field == "body" and isinstance(node, ast.ClassDef) and level == "module":
            inner = "class"
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from live_nodes(child, inner)


def sample(source: Path, count: int, seed: int) -> list[tuple[Mutant, str]]:
    """Faults in strings too, each with its level. A larger sample starts with the smaller one."""
    pools: dict[str, dict[Path, list[Mutant]]] = {level: {} for level in LEVELS}
    for file, tree in trees(source):
        for node, level in live_nodes(tree, "module"):
            text = replacement(node)
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                text = ascii(node.value + "X")
            if mutant := in_place_of(file, node, text):
                pools[level].setdefault(file, []).append(mutant)

    def drawn() -> Iterator[tuple[Mutant, str]]:
        chance = random.Random(seed)
        for level in cycle(LEVELS):
            if not any(pools.values()):
                return
            if files := pools[level]:
                # The cap keeps one large table of data from filling the sample.
                weights = [min(len(pool), 50) for pool in files.values()]
                [file] = chance.choices(list(files), weights)
                yield files[file].pop(chance.randrange(len(files[file]))), level
                if not files[file]:
                    del files[file]

    return list(islice(drawn(), count))


def mutate(file: Path, line: int, first: int, last: int, text: str) -> None:
    lines = file.read_bytes().splitlines(keepends=True)
    lines[line - 1] = lines[line - 1][:first] + text.encode() + lines[line - 1][last:]
    file.write_bytes(b"".join(lines))


@contextmanager
def mutated(file: Path, line: int, first: int, last: int, text: str) -> Iterator[None]:
    """Holds a mutant in its file."""
    original = file.read_bytes()
    mutate(file, line, first, last, text)
    try:
        yield
    finally:
        file.write_bytes(original)
