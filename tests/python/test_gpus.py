"""The path of arrays on a GPU, with stand-ins for CuPy and PyTorch whose work waits for a sync."""

import pathlib
import shutil

import pytest

KERNELS = """
    import device

    def launch(input, out, result=np.invert):
        assert isinstance(input, device.Array)
        device.enqueue(lambda: (time.sleep(0.003), np.copyto(out.memory, result(input.memory))))
        return out

    def variant(name):
        return pixbench.variant("invert/mine/" + name, gpu="LIBRARY")

    def blank(input):
        return device.Array(np.zeros_like(input.memory))

    variant("filled")(lambda input, *, out: launch(input, out))
    variant("returned")(lambda input: launch(input, blank(input)))
    variant("foreign")(lambda input: device.Foreign(launch(input, blank(input))))
    variant("copies")(lambda input, *, out: launch(input, out, np.copy))
    variant("flat")(lambda input: device.Array(input.memory[0]))
"""


@pytest.fixture(params=["cupy", "torch"])
def gpu_user(user, request):
    shutil.copytree(pathlib.Path(__file__).with_name("stand_ins"), user.folder, dirs_exist_ok=True)
    user.write(KERNELS.replace("LIBRARY", request.param))
    return user


def test_a_call_ends_when_the_gpu_is_idle(gpu_user):
    results = gpu_user.run("invert/mine", status=1)
    for name in ("filled", "returned", "foreign"):
        assert results[name]["status"] == "ok", results[name]["reason"]
        assert results[name]["best_s"] >= 0.003
        assert (results[name]["device_name"], results[name]["clock"]) == ("Stand-in", "wall")
    assert results["copies"]["status"] == results["flat"]["status"] == "wrong"


def test_without_a_gpu_only_its_variants_are_skipped(gpu_user, monkeypatch):
    monkeypatch.setenv("STAND_IN_GPUS", "0")
    results = gpu_user.run()
    assert results["naive"]["status"] == "ok"
    assert "finds no GPU" in results["filled"]["reason"]
