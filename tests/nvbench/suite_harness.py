"""What the tests of NVBench suites share. Each takes the program as its first argument."""

from harness import Sweep


def figure(state, tag, name="value"):
    """An item of a state's summary, as a number if it is one."""
    data = next(each["data"] for each in state["summaries"] if each["tag"] == tag)
    item = next(each for each in data if each["name"] == name)
    return {"int64": int, "float64": float, "string": str}[item["type"]](item["value"])


def mean(state):
    return figure(state, "nv/cold/time/gpu/mean")


class Suite(Sweep):
    def measure(self, *arguments, status=0):
        """The states of a run, which also leaves r.json in tare's format and n.json in NVBench's."""
        self.last = self.tare("--tare-json", "r.json", "--json", "n.json", *arguments, status=status)
        return self.states()

    def states(self, name="n.json"):
        return [state for each in self.results(name)["benchmarks"] for state in each["states"]]

    def logged(self):
        """Each word of the log, with the process that wrote it."""
        return [tuple(line.rsplit(" ", 1)) for line in self.log.read_text().splitlines()]

    def assert_micros(self, states, expected):
        self.assertEqual([round(1e6 * mean(state), 2) for state in states], expected)
