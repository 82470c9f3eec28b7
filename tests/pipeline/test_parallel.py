"""Threads and child processes work inside a simulation, and never repeat a random stream."""

import sys

import pytest

from tests.pipeline.blogs import values

POOLS = {
    "threads": "list(futures.ThreadPoolExecutor(3).map(task, items))",
    "fork": "mp.get_context('fork').Pool(3).map(task, items, 1)",
    "spawn": "mp.get_context('spawn').Pool(2).map(task, items, 1)",
    "futures": "list(futures.ProcessPoolExecutor(2).map(task, items))",
    "joblib": "joblib.Parallel(2)(map(joblib.delayed(task), items))",
}
if sys.platform == "win32":
    del POOLS["fork"]


def figure(kind, draw, items="range(12)", result="len(set(found))"):
    head = f"""
        import multiprocessing as mp, random, time, numpy as np{", joblib" * (kind == "joblib")}
        from concurrent import futures
        shared = np.random.default_rng()
        def task(item):
            time.sleep(0.01)
            return {draw}
        def work(rng):
            items = {items}
            found = {POOLS[kind]}
            return {result}
    """
    return values("work(rng)", head)


@pytest.mark.parametrize("kind", POOLS)
def test_tasks_with_generators_of_their_own_give_numpys_numbers_and_no_notice(blog, kind):
    import numpy as np

    # A figure may have a library's name, under which a spawned child could not import it.
    blog.quote(queue=figure(kind, "int(item.integers(50))", "rng.spawn(12)", "sum(found)"))
    assert blog.build().notices == []
    assert blog.quoted("queue") == str(sum(g.integers(50) for g in np.random.default_rng(1).spawn(12)))


@pytest.mark.parametrize("kind", ["threads", "futures"])
@pytest.mark.parametrize(
    "draw", ["np.random.default_rng().random()", "np.random.rand()", "random.random()", "shared.random()"]
)
def test_unseeded_tasks_get_distinct_numbers_and_the_build_names_the_line(blog, kind, draw):
    blog.quote(a=figure(kind, draw))
    for _ in range(2):  # from the store too
        [notice] = blog.build().notices
        assert notice.replace("\\", "/").startswith("content/p/figures/a.py:")
        assert "rng.spawn" in notice
    assert blog.quoted("a") == "12"


def test_a_spawned_child_tells_of_unseeded_numbers_too(blog):
    blog.quote(a=figure("spawn", "shared.random()").replace("default_rng()", "default_rng(1)"))
    assert len(blog.build().notices) == 1
    assert blog.quoted("a") == "12"


@pytest.mark.parametrize(
    ("kind", "generator"),
    [
        ("futures", "rng"),
        ("joblib", "rng"),
        ("spawn", "random.Random(1)"),
        ("joblib", "np.random.RandomState(1)"),
    ],
)
def test_one_generator_that_is_sent_to_every_task_is_pointed_out(blog, kind, generator):
    blog.quote(a=figure(kind, "item.random()", f"[{generator}] * 4"))
    [notice] = blog.build().notices
    assert "draw the same numbers" in notice


def test_tasks_that_seed_the_global_generators_get_no_notice(blog):
    draw = "(np.random.seed(item), random.seed(item), np.random.rand() + random.random())[2]"
    blog.quote(a=figure("futures", draw))
    assert blog.build().notices == []


def test_threads_that_share_the_simulations_generator_are_told(blog):
    blog.quote(
        a=figure("threads", "item.random()", "[rng] * 12"), b=figure("threads", "item", "rng.random(12)")
    )
    [notice] = blog.build().notices
    assert "a.py" in notice


@pytest.mark.parametrize("kind", ["futures", "spawn"])
def test_what_a_child_reads_is_an_input_but_the_posts_prose_is_not(blog, kind):
    blog.quote(a=figure(kind, "int(open('results/' + 'k').read())", result="sum(found)"))
    for number in (1, 2):
        blog.write("p/results/k", str(number))
        blog.build()
        assert blog.quoted("a") == str(12 * number)
    prose = blog.root / "content/p/index.md"
    prose.write_text(prose.read_text() + "More.")
    assert blog.redone() == set()
