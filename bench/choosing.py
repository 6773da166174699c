"""How long `run` takes to choose, on generated suites of growing size.

    python bench/choosing.py [TESTS...]

It needs scripts/setup/python.sh. Each suite is recorded once, and then edited in several ways.
"""

import sys
import tempfile
from pathlib import Path

from measure import ROOT, SUITECUT, Command, print_table, timed

PYTEST: Command = [ROOT / ".tools/python/3.13/bin/python", "-m", "pytest", "-q"]
FUNCTIONS = 20
CASES = 5
CORE = "RATE = 2\n\n\ndef scale(number):\n    return number * RATE\n"
FUNCTION = """
def price_{number}(amount):
    if amount % 2:
        amount += {number}
    return scale(amount)
"""
TEST = """
@pytest.mark.parametrize("amount", range({cases}))
def test_price_{number}(amount):
    assert shop.price_{number}(amount) >= 0
"""
# Each edit's file, what it replaces, and with what.
EDITS = {
    "None": ("core.py", "", ""),
    "One function": ("shop_0.py", "amount += 1\n", "amount += 2\n"),
    "A constant that all tests reach": ("core.py", "RATE = 2", "RATE = 3"),
    "A name that all files import": ("core.py", "(number)", "(number, other=0)"),
}


def write(folder: Path, tests: int) -> None:
    (folder / "tests").mkdir()
    (folder / "core.py").write_text(CORE)
    for module in range(tests // (FUNCTIONS * CASES)):
        source = "".join(FUNCTION.format(number=number) for number in range(FUNCTIONS))
        checks = "".join(TEST.format(number=number, cases=CASES) for number in range(FUNCTIONS))
        (folder / f"shop_{module}.py").write_text(f"from core import scale\n{source}")
        imports = f"import pytest\nimport shop_{module} as shop\n"
        (folder / "tests" / f"test_{module}.py").write_text(imports + checks)


def measure(folder: Path, file: str, old: str, new: str) -> list[object]:
    original = (folder / file).read_text()
    (folder / file).write_text(original.replace(old, new, 1))
    command: Command = [SUITECUT, "run", "--dry-run", "--json", "--timings", "--", *PYTEST]
    ran = timed(command, cwd=folder)
    (folder / file).write_text(original)
    plan = ran.json()
    read, choose = plan["timings"]["read"] * 1e3, plan["timings"]["solve"] * 1e3
    return [len(plan["selected"]), read, choose, f"{(read + choose) / 1e3 / ran.seconds:.1%}"]


def main() -> None:
    rows = []
    for tests in map(int, sys.argv[1:] or ["5000", "50000"]):
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            write(folder, tests)
            timed([SUITECUT, "record", "--", *PYTEST], cwd=folder)
            rows += [[tests, name, *measure(folder, *edit)] for name, edit in EDITS.items()]
    times = ["Reading, ms", "Choosing, ms", "Share of the dry run"]
    print_table(["Tests", "Edit", "Selected", *times], rows)


if __name__ == "__main__":
    main()
