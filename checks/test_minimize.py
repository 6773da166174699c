"""The main job on real projects' coverage, and on JUnit files that real tools wrote."""

import csv
import json
import sqlite3
from collections import defaultdict
from xml.etree import ElementTree

import pytest

PROJECTS = ["click", "jinja2", "more-itertools", "networkx"]


def expected(data, project):
    with (data / "pytest/expected.csv").open() as table:
        row = next(row for row in csv.DictReader(table) if row.pop("project") == project)
    return {name: int(value) for name, value in row.items()}


def arcs_by_test(database):
    arcs = defaultdict(set)
    query = "SELECT context, file_id, fromno, tono FROM arc JOIN context ON id = context_id"
    for context, *arc in sqlite3.connect(f"file:{database}?mode=ro", uri=True).execute(query):
        if context:
            arcs[context.rpartition("|")[0]].add(tuple(arc))
    return arcs


@pytest.mark.parametrize("project", PROJECTS)
def test_the_database_alone_gives_the_proven_optimum(suitecut, data, project):
    right = expected(data, project)
    result = suitecut.json("minimize", data / "pytest" / project / ".coverage")
    assert (result["cost"], result["optimal"]) == (right["optimum"], True)
    assert (result["tests"], result["covered"]) == (right["tests_with_coverage"], right["arcs"])


@pytest.mark.parametrize("project", PROJECTS)
def test_with_junit_the_lane_keeps_every_arc_and_every_doubtful_test(suitecut, data, project):
    folder = data / "pytest" / project
    inputs = [folder / ".coverage", folder / "junit.xml"]
    result = suitecut.json("minimize", *inputs, "--out", "lane.json")
    assert (result["tests"], result["optimal"]) == (expected(data, project)["tests"], True)

    arcs = arcs_by_test(folder / ".coverage")
    assert set(result["dropped"]) <= arcs.keys()
    assert set().union(*(arcs[test] for test in result["kept"])) == set().union(*arcs.values())
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    skips = [skip for case in cases if case.get("classname") for skip in case.findall("skipped")]
    xfails = sum(skip.get("type") == "pytest.xfail" for skip in skips)
    assert len(result["kept_by_rule"].get("expected_failure", [])) == xfails
    assert len(result["kept_by_rule"].get("skipped", [])) == len(skips) - xfails
    assert not suitecut.json("check", "lane.json", *inputs)["stale"]


def test_no_heuristic_beats_exact(suitecut, data):
    result = suitecut.json("compare", data / "pytest/networkx/.coverage")
    costs = {entry["algorithm"]: entry["cost"] for entry in result["algorithms"]}
    assert len(costs) == 6
    assert min(costs.values()) == costs["exact"] == result["lower_bound"]


def test_other_ways_of_recording(suitecut, data):
    variants = data / "pytest/variants"
    assert "sysmon" in suitecut.refusal("minimize", variants / "click-sysmon-wrong.coverage")
    lines = suitecut.json("minimize", variants / "click-lines-absolute-paths.coverage")
    assert (lines["tests"], lines["covered"], lines["optimal"]) == (2382, 3499, True)
    xdist = suitecut.json("minimize", variants / "jinja2-xdist.coverage")
    assert (xdist["tests"], xdist["optimal"]) == (908, True)
    functions = suitecut.run("minimize", variants / "jinja2-test-function.coverage")
    assert functions.returncode == 0
    assert "test_function" in functions.stderr


def test_every_junit_dialect_gives_all_its_cases(suitecut, data):
    files = sorted((data / "formats/junit").iterdir())
    assert len(files) == 13
    for file in files:
        cases = list(ElementTree.parse(file).iter("testcase"))
        failed = sum(any(child.tag in ("failure", "error") for child in case) for case in cases)
        result = suitecut.json("inspect", file)
        assert result["inputs"][0]["found"].startswith(f"{len(cases):,} test"), file
        assert f", {failed} failed" in result["inputs"][0]["found"], file
        seconds = sum(float(case.get("time", 0)) for case in cases)
        assert result["microseconds"] == pytest.approx(seconds * 1e6, abs=len(cases)), file


def test_twice_the_cheapest_cover_misses_at_most_16_known_faults(suitecut, data):
    known = missed = 0
    for program in ["flex", "grep", "gzip", "make", "sed"]:
        statements = data / "faults" / f"{program}-statements.json"
        result = suitecut.json("minimize", statements, "--budget", "2x")
        assert result["covered"] == result["requirements"]
        assert result["cost"] == 2 * result["cheapest_cover"]
        found_by = json.loads((data / "faults" / f"{program}-faults.json").read_text())
        faults = set().union(*found_by.values())
        known += len(faults)
        missed += len(faults.difference(*(found_by[test] for test in result["kept"])))
    assert known == 187
    assert missed <= 16
