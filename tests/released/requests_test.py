"""Today's CPU worker must answer the requests that the released driver sent."""

import json
import mmap
import os
import socket
import unittest

from support import FILES, PATIENCE_S, ReleasedTest, load

# One exchange of each kind, as recorded between the released programs.
WIRE = load(FILES / "wire.json")
SENTENCES = {"summary", "help", "idea", "reason"}


def named(entries):
    return {each["name"]: each for each in entries}


def pixels_of(place):
    """Yields the position and the byte of each pixel of a u8 image."""
    shape = place["shape"]
    for plane in range(shape["planes"]):
        for y in range(shape["height"]):
            row = place["first_byte"] + plane * place["plane_stride"] + y * place["row_stride"]
            for x in range(shape["width"]):
                yield (x, y, plane), row + x


class Requests(ReleasedTest):
    def setUp(self):
        self.channel, theirs = socket.socketpair()
        self.channel.settimeout(PATIENCE_S)
        program = os.environ["PIXBENCH_CPU_WORKER"]
        with theirs:
            as_third = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), 3)]
            worker = os.posix_spawn(
                program, [program, "--serve"], os.environ, file_actions=as_third
            )
        self.addCleanup(self.expect_clean_exit, worker)
        self.replies = self.enterContext(self.channel.makefile("rb"))
        self.addCleanup(self.channel.close)

    def expect_clean_exit(self, worker):
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]), 0)

    def send(self, request, files=()):
        line = json.dumps(request, separators=(",", ":")).encode() + b"\n"
        self.assertEqual(socket.send_fds(self.channel, [line], files), len(line))
        return json.loads(self.replies.readline())

    def replay(self, name, files=(), **changes):
        """Sends a recorded request, and expects the recorded reply with other measurements."""
        request, old = WIRE[name]["request"] | changes, dict(WIRE[name]["reply"])
        new = self.send(request, files)
        times = request["count"] if old.pop("samples_s") else 0
        self.assertEqual(len(new["samples_s"]), times, new)
        self.assertTrue(all(seconds > 0 for seconds in new["samples_s"]), new)
        self.assertIs(type(new["batch"]), type(old.pop("batch")))
        self.assertGreaterEqual(new["batch"], 1)
        self.assert_whole(old, new, SENTENCES)

    def bind(self):
        """Binds new memory files. Returns a function that checks the output, and then clears it."""
        request = WIRE["bind"]["request"]
        source_place, target_place = places = request["inputs"] + request["outputs"]
        files = [os.memfd_create("image") for _ in places]
        for file, place in zip(files, places, strict=True):
            self.addCleanup(os.close, file)
            os.ftruncate(file, place["file_bytes"])
        source, target = (self.enterContext(mmap.mmap(file, 0)) for file in files)
        expected = bytearray(len(target))
        transposed = dict(pixels_of(target_place))
        for index, ((x, y, plane), byte) in enumerate(pixels_of(source_place)):
            source[byte] = expected[transposed[y, x, plane]] = 1 + index % 255
        self.replay("bind", files)

        def expect_transposed():
            self.assertEqual(target[:], expected)
            target[:] = bytes(len(target))

        return expect_transposed

    def test_describe(self):
        old, new = WIRE["describe"]["reply"], self.send(WIRE["describe"]["request"])
        self.assert_whole(old | {"description": {}}, new)
        old, new = old["description"], new["description"]
        self.assertEqual(new["name"], old["name"])
        self.assertLessEqual(set(old["abilities"]), set(new["abilities"]))
        self.assertLessEqual(old.keys(), new.keys())
        self.assertLessEqual(old["source"].keys(), new["source"].keys())
        for field, value in old["build"].items():
            self.assertIs(type(new["build"][field]), type(value), field)
        variants = (named(each["catalog"]["variants"]) for each in (old, new))
        self.assert_whole(*variants, SENTENCES)

        old, new = (named(each["catalog"]["algorithms"])["transpose"] for each in (old, new))
        self.assert_whole(old | {"presets": {}, "checks": {}}, new, SENTENCES)
        self.assert_whole(old["presets"]["quick"], new["presets"]["quick"])
        # The other sweeps may grow.
        for part in ("presets", "checks"):
            self.assertLessEqual(old[part].keys(), new[part].keys())

    def test_plan(self):
        self.replay("plan")

    def test_a_plan_of_an_unknown_algorithm_is_declined(self):
        reply = self.send(WIRE["plan"]["request"] | {"algorithm": "unheard_of"})
        self.assert_whole({"outcome": {"status": "skipped", "declined": True}, "plan": None}, reply)

    def test_the_expected_output_is_computed(self):
        self.replay("prepare expected")
        expect_transposed = self.bind()
        self.replay("run")
        expect_transposed()

    def test_a_variant_is_run_and_sampled(self):
        self.replay("prepare variant")
        expect_transposed = self.bind()
        for name, changes in (("run", {}), ("sample", {}), ("sample", {"count": 4})):
            self.replay(name, **changes)
            expect_transposed()

    def test_the_floor_is_sampled(self):
        self.replay("prepare floor")
        self.bind()
        self.replay("sample")

    def test_an_unknown_op_is_skipped_and_the_worker_goes_on(self):
        reply = self.send(WIRE["run"]["request"] | {"op": "unheard_of"})
        self.assert_whole({"outcome": {"status": "skipped", "declined": False}}, reply)
        self.assertTrue(reply["outcome"]["reason"])
        self.replay("plan")

    def test_unknown_fields_are_ignored_and_missing_ones_take_their_defaults(self):
        self.replay("prepare variant", unheard_of={"nested": [1]})
        expect_transposed = self.bind()
        self.assertEqual(len(self.send({"op": "sample"})["samples_s"]), 1)
        expect_transposed()


if __name__ == "__main__":
    unittest.main()
