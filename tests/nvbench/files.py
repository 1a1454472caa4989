"""NVBench's format, written and read. Usage: files.py NVBENCH_SUITE"""

import array
import json
import unittest

from suite_harness import Suite, figure

SAMPLES = "nv/json/bin:nv/cold/sample_times"


def summary(tag, **items):
    types = {int: "int64", float: "float64", str: "string"}
    return {"tag": tag, "data": [{"name": name, "type": types[type(value)], "value": str(value)}
                                 for name, value in items.items()]}


def peer_file(time, *more):
    """As NVBench lays out a run of `twin`, with its nulls for empty lists."""
    timed = [summary("nv/cold/sample_size", value=400), summary("nv/cold/time/gpu/mean", value=time),
             summary("nv/cold/time/gpu/stdev/relative", value=0.01),
             summary("nv/cold/bw/global/bytes_per_second", value=4096 / time), *more]
    return {"meta": {"argv": ["suite"]},
            "devices": [{"id": 0, "name": "A card", "sm_version": 900,
                         "global_memory_bus_bandwidth": 10**12}],
            "benchmarks": [
                {"name": "twin", "devices": [0], "states": [
                    {"device": 0, "axis_values": [{"name": "N", "type": "int64", "value": "5"}],
                     "summaries": timed, "is_skipped": False}]},
                {"name": "other", "devices": [0], "states": [
                    {"device": 0, "axis_values": None, "summaries": None, "is_skipped": True,
                     "skip_reason": "no room"}]}]}


class Files(Suite):
    def write(self, name, document):
        (self.folder / name).write_text(json.dumps(document))

    def read(self, name):
        return json.loads(self.tare("report", name, "--format", "json").out)["cases"]

    def test_a_tuning_script_finds_its_values_and_samples(self):
        self.tare("-a", "T{ct}=F64", "--jsonbin", "n.json", "--tare-json", "r.json", "-d", "0",
                  "-b", "base", "-a", "Elements{io}[pow2]=[4]", "-a", "Scale=[1,1e-05,0.0001,2.5]")
        benchmark, = self.results("n.json")["benchmarks"]
        known = {axis["name"]: [str(each.get("value", each["input_string"])) for each in axis["values"]]
                 for axis in benchmark["axes"]}
        self.assertEqual([each["is_active"] for each in benchmark["axes"][0]["values"]], [False, True])
        for state, case in zip(benchmark["states"], self.cases(), strict=True):
            for axis in state["axis_values"]:
                self.assertIn(axis["value"], known[axis["name"]])
            samples = array.array("f", (self.folder / figure(state, SAMPLES, "filename")).read_bytes())
            self.assertEqual(samples, array.array("f", case["kernel"]["samples"]))
            self.assertEqual(figure(state, SAMPLES, "size"), len(samples))
        self.assertGreater(figure(state, "nv/cold/bw/global/utilization"), 0)

    def test_tare_reads_back_all_that_it_wrote(self):
        self.measure("-b", "skewed", "-b", "troubled", "-a", "Fault=[throws,skips]", status=1)
        unordered = lambda cases: [{**case, "summaries": sorted(
            (each["tag"], sorted(map(str, each["data"]))) for each in case.get("summaries", []))}
            for case in cases]
        self.assertEqual(unordered(self.read("n.json")), unordered(self.cases()))

    def test_a_time_that_a_script_changed_is_the_one_read(self):
        self.measure("-b", "twin")
        document = self.results("n.json")
        for each in document["benchmarks"][1]["states"][0]["summaries"]:
            if each["tag"].endswith(("gpu/mean", "gpu/median")):
                each["data"][0]["value"] = "9e-06"
        self.write("slow.json", document)
        self.assertEqual(self.read("slow.json")[2]["kernel"]["median"], 9e-6)
        self.tare("compare", "n.json", "slow.json", status=1)

    def test_shards_merge(self):
        for shard in "01":
            self.tare("-b", "base", "--shard", f"{shard}/2", "--json", f"{shard}.json")
            self.assertEqual(len(self.states(f"{shard}.json")), 8)
        self.tare("merge", "0.json", "1.json", "-o", "r.json")
        self.assertEqual([case["index"] for case in self.cases()], list(range(16)))

    def test_only_a_case_that_was_asked_for_again_can_vanish(self):
        self.tare("-b", "twin", "-b", "manual", "--tare-json", "r.json")
        self.tare("-b", "twin", "--json", "fewer.json")
        self.tare("compare", "r.json", "fewer.json")
        document = self.results()
        del document["cases"][-1]
        document["context"]["sweep"]["selection"] = "another"
        self.write("lost.json", document)
        self.assertIn("anished", self.tare("compare", "r.json", "lost.json", status=1).out)

    def test_nvbenchs_own_file_is_reported_and_compared(self):
        self.write("old.json", peer_file(3e-6))
        timed, skipped = self.read("old.json")
        self.assertEqual((timed["axes"], timed["kernel"]["median"], timed["work"]["bytes"]),
                         ({"N": 5}, 3e-6, 4096))
        self.assertEqual((skipped["status"], skipped["reason"]), ("skipped", "no room"))
        said = " ".join(self.tare("report", "old.json").out.split())
        self.assertIn("The timers differ", said)
        self.assertIn("means, which stand in for medians", said)
        self.write("slow.json", peer_file(4e-6))
        self.tare("compare", "old.json", "old.json")
        self.tare("compare", "old.json", "slow.json", status=1)
        self.measure("-b", "twin")
        self.assertIn("Different timer: nvbench, then event", self.tare("compare", "old.json", "n.json").out)

    def test_its_samples_are_found_after_a_move(self):
        self.write("old.json", peer_file(3e-6, summary(SAMPLES, filename="/gone/a.json-bin/0.bin", size=3)))
        (self.folder / "a.json-bin").mkdir()
        (self.folder / "a.json-bin/0.bin").write_bytes(array.array("f", [0.5, 0.25, 8]).tobytes())
        self.assertEqual(self.read("old.json")[0]["kernel"]["median"], 0.5)
        (self.folder / "a.json-bin/0.bin").write_bytes(b"short")
        self.assertEqual(self.read("old.json")[0]["kernel"]["median"], 3e-6)

    def test_a_damaged_file_is_refused_with_the_place(self):
        for key, value, saying in [
                ("summaries", 3, "state 1: the value is of the wrong type"),
                ("summaries", [{}], "state 1: it has no tag"),
                ("axis_values", [{"name": "N", "type": "int64", "value": "x"}], "'x' is no int64")]:
            document = peer_file(3e-6)
            document["benchmarks"][0]["states"][0][key] = value
            self.write("bad.json", document)
            self.refused("report", "bad.json", saying=saying)


unittest.main()
