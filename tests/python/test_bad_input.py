"""Files and functions that go wrong."""

import pytest


def test_each_fault_costs_only_its_own_result(user):
    user.write("""
        def variant(name, **options):
            return pixbench.variant("invert/mine/" + name, **options)

        @variant("raises")
        def divide(input):
            return 1 // 0

        @variant("prints")
        def _(input):
            print('{"outcome": {}}' * 1000)
            print("to standard error", file=sys.stderr)
            return ~input

        @variant("imports")
        def _(input):
            import no_such_library

        @variant("declines")
        def _(input):
            raise pixbench.Decline("only squares")

        @variant("writes_input")
        def _(input):
            input[0] = 0

        variant("requires", requires=["no_such_library"])(lambda input: ~input)
        variant("exits")(lambda input: sys.exit(0))
        variant("aborts")(lambda input: os.abort())
        variant("flat")(lambda input: ~input[0])
        variant("wide")(lambda input: (~input).astype(np.int64))
        variant("nothing")(lambda input: None)
        variant("two")(lambda input: (~input, input))
    """)
    results = user.run("invert/mine", status=1)
    wanted = "'output' has dtype uint8 and shape (1, 64, 96)"
    for name, (status, *parts) in {
        "raises": ("crashed", "ZeroDivisionError", "Traceback", "kernels.py", "in divide"),
        "prints": ("ok",),
        "imports": ("skipped", "no_such_library is not installed"),
        "requires": ("skipped", "no_such_library is not installed"),
        "declines": ("skipped", "only squares"),
        "writes_input": ("crashed", "read-only"),
        "exits": ("crashed", "SystemExit"),
        "aborts": ("crashed", "signal 6"),
        "flat": ("wrong", "dtype uint8 and shape (64, 96)", wanted),
        "wide": ("wrong", "dtype int64 and shape (1, 64, 96)", wanted),
        "nothing": ("wrong", "returned None", wanted),
        "two": ("wrong", "returned 2 values"),
    }.items():
        assert results[name]["status"] == status, results[name]
        assert all(part in results[name]["reason"] for part in parts), results[name]["reason"]


def test_a_function_that_hangs_times_out(user):
    user.write("""pixbench.variant("invert/mine/hangs")(lambda input: time.sleep(600))""")
    assert user.run("invert/mine", "--timeout=2", status=1)["hangs"]["status"] == "timeout"


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ("def f():\n    return {}['key']\nf()", ["Traceback", "line 2, in f", "KeyError: 'key'"]),
        ("def broken(:", ["SyntaxError", "line 1"]),
        ("import no_such_library", ["Traceback", "no_such_library"]),
        ("", ["declares nothing"]),
        ("import pixbench\npixbench.variant('median')", ["a name such as"]),
        ("import pixbench\npixbench.variant('medain/a/b')(abs)", ["medain"]),
        ("import pixbench\n[pixbench.variant('median/a/b')(abs) for _ in 'ab']", ["two functions"]),
        ("import pixbench\npixbench.variant('a/b/c', knobs={'n': [1]})(abs)", ["the knob n"]),
        ("import pixbench\npixbench.algorithm('a', types=['u7'])", ["not 'u7'"]),
    ],
)
def test_a_file_that_cannot_be_loaded_is_bad_input(user, source, parts):
    user.write(source, header="")
    error = user.pixbench("list", "--worker=kernels.py", status=2).stderr
    assert all(part in error for part in ["kernels.py", *parts]), error


def test_a_reference_that_returns_no_image_is_bad_input(user):
    user.write("""pixbench.algorithm("mask", types=["u8"])(lambda input: input > 128)""")
    assert "dtype bool" in user.pixbench("run", "--worker=kernels.py", status=2).stderr


def test_a_file_as_windows_saves_it_loads(user):
    path = user.write("", name="my kernels/é 1.py")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert "invert/reference/naive" in user.pixbench("list", "--worker", path).stdout


def test_a_missing_interpreter_is_named(user):
    user.write("")
    done = user.pixbench("list", "--worker=kernels.py", "--python=nowhere", status=2)
    assert "no Python interpreter 'nowhere'" in done.stderr
