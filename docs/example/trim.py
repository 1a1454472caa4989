#!/usr/bin/env python3
"""Usage: trim.py RESULTS.json...

Copies results files into this folder, under their own names, small enough to keep and without the
names of machines. Medians and intervals stay as measured. Of a case's samples, evenly spaced
ones are kept.
"""

import json
import pathlib
import sys

MOST_SAMPLES = 40
MOST_SAMPLES_IN_A_RUN = 6000


def lean(value):
    """Without what a reader takes as given."""
    if isinstance(value, dict):
        return {key: lean(item) for key, item in value.items() if item not in (None, "", [], {})}
    if isinstance(value, list):
        return [lean(item) for item in value]
    return value


def trim(run, name):
    context, cases = run["context"], run["cases"]
    words = [pathlib.Path(word).name for word in context["command"]]
    context.update(host="", command=words)
    cards = {device["uuid"]: f"GPU-{at}" for at, device in enumerate(context["devices"])}
    for device in context["devices"]:
        device["uuid"] = cards[device["uuid"]]
    most = min(MOST_SAMPLES, MOST_SAMPLES_IN_A_RUN // len(cases))
    for case in cases:
        case.update(host="", device=cards.get(case["device"], ""))
        if case["kernel"]:
            samples = case["kernel"]["samples"]
            kept = min(most, len(samples))
            case["kernel"]["samples"] = [samples[at * len(samples) // kept] for at in range(kept)]
    text = json.dumps(lean(run), separators=(",", ":"), ensure_ascii=False)
    pathlib.Path(__file__).with_name(name).write_text(
        text.replace('{"workload"', '\n{"workload"') + "\n", encoding="utf-8")


for path in sys.argv[1:] or sys.exit(__doc__):
    trim(json.loads(pathlib.Path(path).read_text(encoding="utf-8")), pathlib.Path(path).name)
