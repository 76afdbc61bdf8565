"""What a Python function is given, what it may give back, and how it is measured."""

import json
import pathlib

import numpy as np
import pytest

EXAMPLES = pathlib.Path(__file__).resolve().parents[2] / "examples/python"
NUMPY_KERNELS = pathlib.Path(__file__).resolve().parents[1] / "calibration/numpy_kernels.py"


def statuses(results):
    return {name: each["status"] for name, each in results.items() if name != "naive"}


def test_inputs_are_read_only_views_of_the_shared_buffers(user):
    user.write("""
        def is_shared(array):
            for line in open("/proc/self/maps"):
                low, high = (int(each, 16) for each in line.split()[0].split("-"))
                if low <= array.ctypes.data < high:
                    return "memfd" in line

        @pixbench.variant("invert/mine/filled")
        def _(input, *, out):
            assert input.shape == out.shape == (3, 64, 96) and not input.flags.writeable
            assert is_shared(input) and is_shared(out)
            out[...] = ~input

        @pixbench.variant("invert/mine/packed", interleaved=True)
        def _(input):
            assert input.shape == (64, 96, 3)
            return ~input
    """)
    results = user.run(size="96x64x3")
    assert statuses(results) == {"filled": "ok", "packed": "ok"}
    assert results["packed"]["timing_method"] == "switched_inputs"
    assert [results[name]["allocates_output"] for name in ("filled", "packed")] == [False, True]
    assert "includes allocating its output" in (user.folder / "out/report.html").read_text()


def test_variants_of_our_algorithms_pass_the_whole_check(user):
    done = user.pixbench("check", "sobel/numpy", "--worker", NUMPY_KERNELS)
    assert done.stdout.count(" ok ") == 2


def test_parameters_knobs_and_threads_are_keywords(user):
    user.write("""
        @pixbench.algorithm("shift", types=["u8"], ranges={"by": (0, 7)}, params=[{"by": 2}])
        def _(input, *, by=1):
            return input >> by, input[:, :1].astype(np.float32)

        @pixbench.variant("shift/mine/divided", knobs={"rows": [8, 16]})
        def _(input, *, by, rows, threads):
            assert (by, rows, threads) == (3, 16, 2)
            assert os.environ["OMP_NUM_THREADS"] == os.environ["NUMBA_NUM_THREADS"] == "2"
            return input // 2**by, input[:, :1] * np.float32(1)
    """)
    result = user.run("shift/mine", "--set=by=3", "--knob=rows=16", threads=2)["divided"]
    assert (result["status"], result["params"]) == ("ok", {"by": 3})
    assert "by" in user.pixbench("run", "--worker=kernels.py", "--set=by=8", status=2).stderr


def test_parameters_keep_the_types_of_their_defaults(user):
    user.write("""
        @pixbench.algorithm("crop", types=["u8"], params=[{"gain": 1.5}])
        def crop(input, *, size=(48, 40), flip=True, gain=1):
            assert size == (48, 40) and flip is True and gain == 1.5
            return (input[:, : size[0], : size[1]] / int(np.ptp(input))).astype("f4")

        pixbench.variant("crop/mine/same")(crop)
    """)
    assert statuses(user.run("crop", size="200x100")) == {"same": "ok"}


def test_a_file_in_a_package_imports_its_neighbours(user):
    user.write("", "library/__init__.py", header="")
    user.write("from numpy import invert", "library/maths.py", header="")
    source = """
        from . import maths
        pixbench.variant("invert/mine/bits")(lambda input: maths.invert(input))
    """
    listed = user.pixbench("list", "--worker", user.write(source, "library/bench.py"))
    assert "invert/mine/bits" in listed.stdout


def test_cpu_time_counts_a_pool_of_processes(user):
    user.write("""
        import multiprocessing

        def spin():
            end = time.process_time() + 0.02
            while time.process_time() < end:
                pass

        pool = multiprocessing.get_context("fork").Pool(1)
        pixbench.variant("invert/mine/pooled")(lambda input: pool.apply(spin) or ~input)
    """)
    result = user.run("invert/mine")["pooled"]
    assert result["cpus_used"] * max(result["samples_s"]) > 0.01


def test_a_tolerance_is_kept_to(user):
    user.write("""
        @pixbench.algorithm("half", types=["f32"], tolerance=0.01)
        def _(input):
            return input / 2

        pixbench.variant("half/mine/near")(lambda input: input / 2 + np.float32(0.005))
        pixbench.variant("half/mine/far")(lambda input: input / 2 + np.float32(0.02))
    """)
    assert statuses(user.run("half", status=1)) == {"near": "ok", "far": "wrong"}


def test_skipped_work_is_refused(user):
    user.write("""
        kept, calls = {}, [0]

        @pixbench.variant("invert/mine/cached")
        def _(input):
            return kept.setdefault(input.ctypes.data, ~input)

        @pixbench.variant("invert/mine/cached_copy")
        def _(input):
            return kept.setdefault(input.ctypes.data, ~input).copy()

        @pixbench.variant("invert/mine/every_second")
        def _(input, *, out):
            calls[0] += 1
            if calls[0] < 4 or calls[0] % 2:
                out[...] = ~input

        @pixbench.variant("invert/mine/own_buffer")
        def _(input):
            return np.invert(input, out=kept.setdefault(input.shape, np.empty_like(input)))
    """)
    wrong = dict.fromkeys(["cached", "cached_copy", "every_second"], "wrong")
    assert statuses(user.run(status=1)) == wrong | {"own_buffer": "ok"}


def test_work_that_a_result_puts_off_is_timed(user):
    user.write("""
        class Lazy:
            def __init__(self, input):
                self.input = input

            def __array__(self, dtype=None, copy=None):
                time.sleep(0.003)
                return ~self.input

        pixbench.variant("invert/mine/lazy")(lambda input: Lazy(input))
    """)
    assert user.run("invert/mine")["lazy"]["best_s"] >= 0.003


def test_the_first_call_is_reported_apart(user):
    user.write("""
        import functools
        compile = functools.cache(lambda: time.sleep(1))

        @pixbench.variant("invert/mine/jit")
        def _(input):
            compile()
            return ~input
    """)
    result = user.run("invert/mine")["jit"]
    assert result["first_call_s"] >= 1 > result["best_s"]
    assert "first call" in user.done.stdout


def test_cpu_time_counts_every_thread(user):
    user.write("""
        import threading

        def spin():
            while time.thread_time() < 0.004:
                pass

        @pixbench.variant("invert/mine/threaded")
        def _(input):
            thread = threading.Thread(target=spin)
            thread.start()
            thread.join()
            return ~input
    """)
    result = user.run("invert/mine")["threaded"]
    assert result["cpus_used"] * max(result["samples_s"]) > 0.003

    result["cpus_used"] = 1.9
    (user.folder / "out/results.json").write_text(json.dumps(user.file))
    user.pixbench("report", "out")
    assert "used 1.9 CPUs, but was given 1" in (user.folder / "out/report.html").read_text()


def test_a_library_with_threads_of_its_own_is_not_forked(user):
    user.write("""
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(1)
        pool.submit(int).result()
        pixbench.variant("invert/mine/pooled")(lambda input: pool.submit(np.invert, input).result())
    """)
    assert statuses(user.run("--timeout=20")) == {"pooled": "ok"}


def test_apply_writes_what_the_function_returned(user):
    user.write("""pixbench.variant("invert/mine/bits")(lambda input: ~input)""")
    pixels = np.arange(12, dtype=np.uint8)
    (user.folder / "in.pgm").write_bytes(b"P5 4 3 255\n" + pixels.tobytes())
    user.pixbench("apply", "invert/mine/bits", "in.pgm", "--worker=kernels.py", "--out=out")
    user.write("""
        @pixbench.variant("invert/mine/reads")
        def _(input):
            assert input.ravel().tolist() == list(range(255, 243, -1))
            return ~input
    """)
    user.pixbench("apply", "invert/mine/reads", "out/output.tiff", "--worker=kernels.py", "--out=o")


def test_a_profile_names_the_native_code(user):
    user.write("""pixbench.variant("invert/mine/bits")(lambda input: ~input)""")
    done = user.pixbench("profile", "invert/mine", "--worker=kernels.py", "--out=out")
    assert "invert/mine/bits" in done.stdout
    assert "multiarray" in (user.folder / "out/profile.json").read_text()


@pytest.mark.parametrize("example", ["invert.py", "libraries.py"])
def test_the_examples_run_with_whatever_libraries_there_are(user, example):
    user.write((EXAMPLES / example).read_text(), header="")
    user.run("--type=u8")
    others = [each for each in user.file["results"] if each["role"] != "reference"]
    assert others
    for each in others:
        assert each["status"] == "ok" or each["declined"] or "not installed" in each["reason"]


def test_builtin_adds_our_variants(user):
    user.write("""pixbench.variant("transpose/mine/view")(lambda input: input.swapaxes(1, 2))""")
    listed = user.pixbench("list", "--json", "--worker=kernels.py", "--builtin")
    names = {each["name"] for each in json.loads(listed.stdout)["variants"]}
    assert names >= {"transpose/mine/view", "invert/reference/naive", "sobel/reference/naive"}
