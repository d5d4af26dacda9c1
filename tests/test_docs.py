"""The docs' commands and examples run as printed. `...` stands for any output."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT, environment, load_json, process, write
from mllabs import assignments

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = r"`((?:python3 |\./|mllabs )[^`]*)`"
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if blocks(p, language)], ids=lambda p: p.name
    )


@pytest.fixture
def shell(mllabs):
    """A shell in a folder like a fresh clone."""
    mllabs("init", ".").ok()
    write("bin/mllabs", f'#!/bin/sh\nexec "{sys.executable}" -m mllabs "$@"\n').chmod(0o755)
    variables = environment(LC_ALL="C")
    variables["PATH"] = f"{Path('bin').resolve()}:{variables['PATH']}"
    return lambda line: subprocess.run(
        line, shell=True, capture_output=True, text=True, env=variables
    )


@posix
@pages_with("console")
def test_commands_print_what_the_page_shows(page, shell):
    for block in blocks(page, "python") + blocks(page, "toml"):
        if named := re.match(r"# (\S+\.(py|toml))\n", block):
            write(named[1], block)
    for block in blocks(page, "console"):
        for line, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
            done = shell(line)
            assert done.returncode == bool(re.search("mllabs (grade|check)", line)), done.stderr
            assert doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS), (
                done.stdout
            )


@pages_with("pycon")
def test_python_examples(page, samples):
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {"__name__": __name__}, page.name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@posix
def test_the_commands_in_the_readmes_tables(shell):
    rows = [
        line for line in PAGES[0].read_text(encoding="utf-8").splitlines() if line.startswith("|")
    ]
    shutil.copytree(ROOT / "outputNB", "outputNB")
    for_samples = [
        line for line in re.findall(COMMAND, "\n".join(rows)) if line not in course_commands()
    ]
    assert len(for_samples) == 24
    for line in for_samples:
        done = shell(line)
        assert done.returncode == ("mllabs grade" in line) and "Error" not in done.stderr, line
    assert "second,FAIL" in Path("grades.csv").read_text()


def course_commands():
    """The last column of the README's table of labs."""
    return re.findall(r"(?m)^\|.*\| `(python3 [^`]*)` \|$", PAGES[0].read_text(encoding="utf-8"))


@posix
def test_the_readmes_commands_for_the_courses_data(shell, data):
    shutil.rmtree("input")
    Path("input").symlink_to(data / "input")
    assert [shell(line).returncode for line in course_commands()] == [0] * 4


def test_the_analysis_script_runs_on_the_samples(samples):
    outcome = process("scripts/analysis.py").ok()
    assert outcome.out.count("| --- | --- |") >= 4 and "ocr.mat" in outcome.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [h.lower().replace(" ", "-").replace(".", "") for h in headings]


def test_the_notebook_is_stored_without_outputs():
    assert not any(
        cell.get("outputs") for cell in load_json(ROOT / "docs" / "assignment.ipynb")["cells"]
    )


def test_the_analysis_tables_are_current(data):
    script = [sys.executable, ROOT / "scripts" / "analysis.py", data / "input"]
    tables = subprocess.check_output(script, text=True, env=environment()).strip().split("\n\n")
    page = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")
    assert len(tables) == 5 and all(table in page for table in tables)


def test_the_notebook_uses_only_public_names():
    cells = load_json(ROOT / "docs" / "assignment.ipynb")["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert re.findall(r"(?m)^.*import.*$", code).count(
        "from mllabs import assignments as lab"
    ) == code.count("mllabs")
    assert set(re.findall(r"\blab\.(\w+)", code)) <= set(assignments.__all__)
