"""A change redoes what depends on it, and nothing else."""

import os
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sagen.errors import SagenError
from tests.pipeline.blogs import (
    Blog,
    animation,
    chart,
    contents,
    post,
    sagen,
    shown,
    until,
    values,
    waiting,
)


def test_a_rebuild_runs_nothing_and_writes_nothing(blog):
    blog.quote(a=values("6 * 7"))
    assert blog.redone() == {"a"}
    assert blog.quoted("a") == "42"
    assert blog.redone() == set()
    assert blog.summary.changes == (0, 0)


def test_an_edit_leaves_other_figures_alone_and_its_undoing_is_free(blog):
    blog.quote(a=values("1"), b=values("2"))
    blog.build()
    blog.quote(a=values("3"), b=values("2"), c=values("4"))
    assert blog.redone() == {"a", "c"}
    blog.quote(a=values("1"), b=values("2"))
    assert blog.redone() == set()
    assert blog.quoted("a") == "1"


READERS = {
    "a helper": ("p/figures/_k.py", "K = {}", "_k.K", "import _k"),
    "a package": ("p/figures/kit/k.py", "K = {}", "k.K", "from kit import k"),
    "a module outside": (
        "../lib/far.py",
        "K = {}",
        "far.K",
        "import sys; sys.path.append('../../lib')\nimport far",
    ),
    "a bare folder": ("p/figures/bare/k.py", "K = {}", "k.K", "from bare import k"),
    "a bare folder outside": (
        "../lib/k.py",
        "K = {}",
        "k.K",
        "import sys; sys.path.append('../..')\nfrom lib import k",
    ),
    "a constant that Numba is asked to cache": (
        "p/figures/_k.py",
        "K = {}",
        "f()",
        "import numba\nfrom _k import K\n@numba.njit(cache=True)\ndef f():\n    return K",
    ),
    "a file among fonts": ("../../fonts/k.txt", "{}", "int(open('../../../fonts/k.txt').read())", ""),
    "data": ("p/data/k.txt", "{}", "int(open('data/k.txt').read())", ""),
    "data through NumPy": ("p/data/k.txt", "{}", "int(np.loadtxt('data/k.txt'))", "import numpy as np"),
    "a file outside": ("../../k.txt", "{}", "int(open('../../../k.txt').read())", ""),
    "a file's size": ("p/k.txt", "{0}{0:{0}}", "os.path.getsize('k.txt') - 1", "import os"),
    "a size from scandir": (
        "p/runs/k.txt",
        "{0}{0:{0}}",
        "sum(e.stat().st_size for e in os.scandir('runs')) - 1",
        "import os",
    ),
    "a shell's script": (
        "p/model.py",
        "print({})",
        "int(subprocess.check_output(f'\"{sys.executable}\" model.py', shell=True))",
        "import subprocess, sys",
    ),
    "a child process": (
        "p/data/k.txt",
        "{}",
        "int(subprocess.check_output([sys.executable, '-c', 'print(open(\"data/k.txt\").read())']))",
        "import subprocess, sys",
    ),
}


@pytest.mark.parametrize(("file", "text", "expression", "head"), READERS.values(), ids=READERS)
def test_a_change_to_what_a_figure_reads_shows_even_with_its_time_set_back(
    blog, file, text, expression, head
):
    blog.write("p/figures/kit/__init__.py", "")
    path = blog.write(file, text.format(1))
    blog.quote(a=values(expression, head), b=values("0"))
    blog.build()
    before = path.stat()
    blog.write(file, text.format(2))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert blog.redone() == {"a"}
    assert blog.quoted("a") == "2"


NEWCOMERS = {
    "a globbed folder": ("p/runs/1.csv", "len(glob.glob('runs/*.csv'))", "import glob"),
    "a pathlib glob": (
        "p/data/deep/1.csv",
        "len(list(Path('data').rglob('*.csv')))",
        "from pathlib import Path",
    ),
    "exists": ("p/flag", "int(os.path.exists('flag'))", "import os"),
    "an optional import": (
        "p/figures/_more.py",
        "K",
        "try:\n import _more\n K = 1\nexcept ImportError:\n K = 0",
    ),
}


@pytest.mark.parametrize(("file", "expression", "head"), NEWCOMERS.values(), ids=NEWCOMERS)
def test_a_file_that_appears_is_noticed(blog, file, expression, head):
    blog.quote(a=values(expression, head), b=values("0"))
    blog.build()
    assert blog.quoted("a") == "0"
    blog.write(file, "")
    assert blog.redone() == {"a"}
    assert blog.quoted("a") == "1"


def test_a_database_that_c_reads_is_an_input(blog):
    blog.quote(
        a=values(
            "connect('../../' + 'k.db').execute('pragma user_version').fetchone()[0]", "from sqlite3 import *"
        )
    )
    for version in (1, 2):
        with closing(sqlite3.connect(blog.root / "k.db")) as database:
            database.execute(f"pragma user_version = {version}")
        blog.build()
        assert blog.quoted("a") == str(version)


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege.")
def test_a_link_pointed_elsewhere_is_a_change(blog):
    blog.quote(a=values("int(open('k').read())"))
    link = blog.root / "content/p/k"
    for number in "12":
        link.unlink(missing_ok=True)
        link.symlink_to(blog.write(f"../{number}.txt", number))
        blog.build()
        assert blog.quoted("a") == number


def test_a_file_edited_while_its_job_runs_is_not_trusted_even_if_changed_back(blog, tmp_path):
    file, first, second = blog.write("p/k", "1"), tmp_path / "first", tmp_path / "second"
    head = f"{waiting(first)}\n        before = wait\n{waiting(second)}"
    blog.quote(a=values("(open('k').read(), before(), int(open('k').read()), wait())[2]", head))
    with ThreadPoolExecutor() as threads:
        building = threads.submit(blog.build)
        for flag, text in (first, "2"), (second, "1"):
            until(flag.with_suffix(".begun").exists)
            file.write_text(text)
            flag.touch()
        building.result()
    blog.build()
    assert blog.quoted("a") == "1"


def test_a_shared_simulation_runs_once_and_a_new_drawing_or_theme_does_not_repeat_it(blog):
    blog.write("p/figures/_sim.py", "ROWS = (1, 2), (3, 4)\ndef simulate(rng): return {'x': rng.random()}")
    source = (
        "import sagen\nfrom _sim import ROWS, simulate\nXS, YS = zip(*ROWS, strict=True)\n"
        "def draw(scene, run):\n    scene.axes().plot([{}, run.x])\n"
    )
    for name in "ab":
        blog.write(f"p/figures/{name}.py", source.format(0) + "figure = sagen.Figure(simulate, draw)")
    blog.write("p/index.md", post(f"{shown('a')}\n\n{shown('b')}"))

    def tasks():
        return sorted(job.task for job, _ in blog.build().done)

    assert tasks() == ["card", "outline", "outline", "simulate", "still", "still"]
    blog.write("p/figures/a.py", source.format(1) + "figure = sagen.Figure(simulate, draw)")
    assert tasks() == ["card", "outline", "still"]
    blog.write("site.toml", 'title = "Blog"\n[colors.light]\nblue = "#0000aa"\n')
    assert tasks() == ["card", "still", "still"]


def test_a_new_library_version_redoes_the_figures_that_use_it(tmp_path):
    blog, packages = Blog(tmp_path / "blog"), tmp_path / "site-packages"
    blog.quote(a=values("tiny.K", "import tiny"))
    record = blog.write("../../site-packages/tiny-1.dist-info/RECORD", "tiny.py,,\n")
    blog.write("../../site-packages/tiny-1.dist-info/METADATA", "Name: tiny\n")
    environment = {
        "PYTHONPATH": os.pathsep.join([str(packages), str(tmp_path), *sys.path]),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    for version in "12":
        record = record.parent.rename(packages / f"tiny-{version}.dist-info") / "RECORD"
        blog.write("../../site-packages/tiny.py", f"K = {version}")
        assert sagen("build", blog.root, env=environment).returncode == 0
        assert blog.quoted("a") == version
    (packages / "unrelated-1.dist-info").mkdir()
    (tmp_path / "unrelated.py").touch()
    assert "0 jobs run" in sagen("build", blog.root, env=environment).stderr


def test_figures_depend_on_the_engine_but_not_on_the_code_for_pages(blog):
    blog.write("p/figures/a.py", chart("1"))
    blog.write("p/index.md", post(shown("a")))
    inputs = blog.build().done[-1][1].inputs
    assert {"code:sagen/figure.py", "library:matplotlib", "library:numpy"} <= inputs.keys()
    assert any(question.endswith(".ttf") for question in inputs)
    assert not [question for question in inputs if question.startswith(("code:sagen/site", "code:sagen/cli"))]


def test_a_poster_is_ready_before_its_videos(blog):
    blog.write("p/figures/m.py", animation())
    blog.write("p/index.md", post(shown("m")))
    with blog.builder() as builder, builder.site() as site:
        plan = builder.plan(site)
        stages = [set(*(built.files for built in plan.builts.values())) for _ in builder.stages(plan, print)]
    assert "light.png" in stages[0]
    assert stages[1] - stages[0] == {"light.mp4", "dark.mp4", "light.gif", "dark.gif"}


def test_a_prose_edit_imports_nothing_heavy(blog):
    blog.write("p/figures/a.py", chart("1"))
    blog.write("p/index.md", post(shown("a")))
    blog.build()
    blog.write("p/index.md", post(f"New words.\n\n{shown('a')}"))
    imports = sagen("build", blog.root, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "0 jobs run" in imports
    assert {"numpy", "numba", "matplotlib", "rich", "pptx"}.isdisjoint(imports.split())


def test_all_mistakes_come_at_once_and_leave_the_site_as_it_was(blog):
    blog.quote(a=values("1"))
    blog.build()
    before = contents(blog.out)
    blog.quote(a=values("1 / 0"), b="import sagen\nfigure = (\n", c=values("5"))
    blog.write("q.md", post("[Gone](nowhere.md)", "Q"))
    with pytest.raises(SagenError) as caught:
        blog.build()
    for expected in ("a.py:4: ZeroDivisionError", "b.py:2: SyntaxError", "q.md:6"):
        assert expected in str(caught.value)
    assert contents(blog.out) == before
    (blog.root / "content/q.md").unlink()
    blog.quote(a=values("1"), c=values("5"))
    assert blog.redone() == set()


def test_an_edit_of_only_the_drawing_does_not_simulate_again(blog):
    source = chart("scale(2)", "def scale(x):\n    return 3 * x\ndef shift(x):\n    return x + 1")
    source = source.replace("[0, run.x]", "[0, scale(shift(run.x))]")
    blog.write("p/index.md", post(f"{shown('a')}\n\na=({{{{ a.x }}}})"))

    def simulates(old, new):
        blog.write("p/figures/a.py", source.replace(old, new))
        return "simulate" in [job.task for job, _ in blog.build().done]

    assert simulates("", "")
    assert not simulates("    scene.axes()", "    print('drawing')\n    scene.axes()")
    assert not simulates("x + 1", "x + 2")
    assert simulates("3 * x", "4 * x")
    assert blog.quoted("a") == "8"


@pytest.mark.parametrize("expression", ["os.environ.get('TRIALS', 0)", "dict(os.environ).get('TRIALS', 0)"])
def test_an_environment_variable_is_an_input(blog, monkeypatch, expression):
    blog.quote(
        a=values("int(os.getenv('TRIALS', 0))", "import os"), b=values(f"int({expression})", "import os")
    )
    for number in ("1", "2"):
        monkeypatch.setenv("TRIALS", number)
        blog.build()
        assert blog.quoted("a") == blog.quoted("b") == number
    monkeypatch.setenv("TRIALS", "3")
    blog.quote(a=values("int(os.getenv('TRIALS', 0))", "import os"), c=values("1"))
    blog.build()
    monkeypatch.setenv("UNRELATED", "1")
    assert blog.redone() == set()
    monkeypatch.delenv("TRIALS")
    assert blog.redone() == {"a"}


def test_a_file_managers_litter_is_neither_an_input_nor_seen(blog, tmp_path):
    blog.write("p/data/k.txt", "1")
    blog.quote(a=values("len(os.listdir('data')) + len(list(os.scandir('data')))", "import os, scipy"))
    blog.build()
    for name in (".DS_Store", "._k.txt", "Thumbs.db"):
        blog.write(f"p/data/{name}", "")
    assert blog.redone() == set()
    assert contents(blog.out) == blog.clean_build(tmp_path / "clean")


def test_redo_runs_the_named_figures_again_and_the_new_result_stays(blog):
    clock = values("str(time.time_ns())", "import time")
    blog.quote(a=clock, b=clock)

    def after(redo):
        with blog.builder() as builder:
            builder.build(blog.out, redo=redo)
        return blog.quoted("a"), blog.quoted("b")

    first, second = after(None), after(["a"])
    assert first[0] != second[0] and first[1] == second[1]
    (blog.root / ".sagen/used").unlink()
    assert after(None) == second
    assert not {*after([])} & {*second}
    with pytest.raises(SagenError, match="No post uses a figure 'c'"):
        after(["c"])
