"""Usage: against_torch.py TARE

Profiles one PyTorch script with `tare profile` and with torch.profiler. The launch counts must be
equal, kernel by kernel, and the total kernel times within 2%. Exits with 77 without PyTorch.
"""

import collections
import fcntl
import importlib.util
import json
import subprocess
import sys
import tempfile

STEPS = 20


def train(folder, profiler):
    import torch

    # The two runs import PyTorch side by side, and take the GPU in turn.
    turn = open(folder + "/lock", "w")
    fcntl.flock(turn, fcntl.LOCK_EX)
    torch.manual_seed(1)
    layers = [torch.nn.Linear(2048, 4096), torch.nn.GELU(), torch.nn.Linear(4096, 2048)]
    model = torch.nn.Sequential(*layers).cuda()
    batch = torch.randn(4096, 2048, device="cuda")

    def steps(name):
        for _ in range(STEPS):
            with torch.cuda.nvtx.range(name):
                model.zero_grad()
                with torch.cuda.nvtx.range("forward"):
                    loss = model(batch).square().mean()
                with torch.cuda.nvtx.range("backward"):
                    loss.backward()
        torch.cuda.synchronize()

    # On this thread, so that the backward kernels come under its ranges.
    with torch.autograd.set_multithreading_enabled(False):
        steps("warm-up")
        if profiler == "tare":
            return steps("step")
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as recorded:
            steps("step")
        recorded.export_chrome_trace(folder + "/torch.json")


def tare_kernels(results):
    inside = False
    for node in results["cases"][0]["profile"]["tree"]:
        inside = node["name"] == "step" if node["depth"] == 1 else inside
        if inside and node["kind"] == "kernel":
            yield node["full_name"], node["calls"], node["device"]


def torch_kernels(trace):
    for event in trace["traceEvents"]:
        if event.get("cat") == "kernel":
            yield event["name"], 1, event["dur"] / 1e6


def totals(folder, profiler, kernels_of):
    launches, seconds = collections.Counter(), 0
    with open(f"{folder}/{profiler}.json") as file:
        for name, calls, time in kernels_of(json.load(file)):
            launches[name] += calls
            seconds += time
    print(f"{profiler}: {launches.total()} launches of {len(launches)} kernels, {seconds * 1e3:.3f} ms")
    return launches, seconds


def main():
    if sys.argv[1] == "--train":
        return train(*sys.argv[2:])
    if importlib.util.find_spec("torch") is None:
        sys.exit(77)
    with tempfile.TemporaryDirectory() as folder:
        script = [sys.executable, __file__, "--train", folder]
        under_tare = [sys.argv[1], "profile", "--json", folder + "/tare.json", "--", *script, "tare"]
        runs = [subprocess.Popen(under_tare), subprocess.Popen([*script, "torch"])]
        assert [run.wait() for run in runs] == [0, 0]
        ours, our_time = totals(folder, "tare", tare_kernels)
        theirs, their_time = totals(folder, "torch", torch_kernels)
    assert ours.total() >= STEPS
    assert ours == theirs, (ours - theirs, theirs - ours)
    assert abs(our_time / their_time - 1) <= 0.02, our_time / their_time


main()
