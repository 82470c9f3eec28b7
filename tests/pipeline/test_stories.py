"""The jobs that a story's steps need."""

import json
from pathlib import Path
from textwrap import dedent

from msgspec.structs import replace

from tests.pipeline.blogs import (
    animation,
    post,
    shown,
)


def test_a_storys_step_has_the_values_and_picture_of_its_frame(blog):
    blog.write("p/figures/m.py", animation())
    blog.write("p/index.md", post(shown("m")))
    with blog.builder() as builder, builder.site() as site:
        [whole] = site.needs
        plan = builder.plan(site, [whole, replace(whole, key="step", still=True, frame=1)])
        builder.finish(plan, print)
    step, last = plan.builts["step"], plan.builts[whole.key]
    assert [json.loads(Path(built.values).read_bytes())["x"] for built in (step, last)] == [0.25, 0.75]
    assert step.files.keys() == {"light.png", "dark.png"}
    assert Path(step.files["light.png"]).read_bytes() != Path(last.files["light.png"]).read_bytes()


def test_only_a_storys_own_figure_is_run_at_its_sliders_ends(blog):
    figure = """
        import sagen

        def simulate(speed=sagen.slider(2, low=1, high=9)):
            for frame in range(4):
                yield {"x": speed * frame}

        figure = sagen.Figure(simulate, lambda scene, run: scene.points(scene.axes(), "x", "x"), live=True)
    """
    blog.write("p/figures/m.py", dedent(figure))
    blog.write("p/index.md", post(shown("m")))
    with blog.builder() as builder, builder.site() as site:
        [whole] = site.needs
        steps = [replace(whole, key=str(speed), still=True, overrides={"speed": speed}) for speed in (2, 5)]
        plan = builder.plan(site, [whole, *steps])
        builder.finish(plan, print)
        runs = [job.spec for job, _ in builder.scheduler.done if job.task == "simulate"]
    assert sorted((run.params["speed"], run.frames_only) for run in runs) == [(2, False), (5, True)]
    assert [json.loads(Path(plan.builts[key].values).read_bytes())["x"] for key in "25"] == [6, 15]
