"""scripts/slurm-sweep on a real one-node Slurm. It needs root, slurm-wlm, munge and iproute2.

The test runs in namespaces of its own. So the daemons have no network but loopback, meet no other
Slurm, and cannot outlive it.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys
import unittest

if os.getpid() != 1:
    if os.geteuid() != 0 or not all(map(shutil.which, ("slurmctld", "slurmd", "munged", "ip"))):
        sys.exit("this test needs root, and: apt-get install slurm-wlm munge iproute2")
    os.execvp("unshare", ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--fork",
                          "--kill-child", sys.executable, "-B", *sys.argv])

from harness import HOST, PROGRAM, Sweep, axes, numbers

SCRIPT = pathlib.Path(__file__).resolve().parents[2] / "scripts" / "slurm-sweep"
RESULTS = "100%a r.json"
CONFIGURATION = """
ClusterName=tare
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost CPUs=3
PartitionName=all Nodes=ALL Default=YES
"""


class OneNode(Sweep):
    def call(self, program, *arguments):
        return self.tare(*arguments, program=program).out.strip()

    def daemon(self, *command):
        with open(self.folder / f"{command[0]}.log", "w") as log:
            process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)

    def setUp(self):
        super().setUp()
        folder = self.folder
        self.call("hostname", "localhost")
        self.call("ip", "link", "set", "lo", "up")
        # With 127.0.0.1 alone, getaddrinfo takes the machine to have no IPv4.
        self.call("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
        self.call("mungekey", f"--keyfile={folder}/munge.key")
        files = (f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed"))
        self.daemon("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        self.wait_until((folder / "munge.socket").exists)
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
        self.environment["SLURM_CONF"] = str(folder / "slurm.conf")
        self.daemon("slurmctld", "-D")
        self.daemon("slurmd", "-D")
        self.wait_until(lambda: self.call("sinfo", "-h", "-o", "%t") == "idle", pause=0.2)

    def submit(self, *arguments):
        run = self.tare("3", RESULTS, "--time=5", "--", PROGRAM, *HOST, *arguments, program=SCRIPT)
        return re.search(r"job array (\d+)", run.err)[1], run.out.strip()

    def state(self, job):
        return re.search(r"JobState=(\w+)", self.call("scontrol", "show", "job", job))[1]

    def outcome(self, job):
        self.wait_until(lambda: not self.call("squeue", "-h"), seconds=240, pause=0.5)
        return self.state(job)

    def test_requeue_cancel_resubmit_and_merge(self):
        shards = self.folder / f"{RESULTS}.shards"
        sweep = axes(i="0:59", pause_ms=300, how="it's $HOME")

        def finished(index):
            journal = shards / f"{index}-of-3.json.journal"
            return journal.read_text().count('{"workload"') if journal.exists() else 0

        array, merge = self.submit(*sweep)
        self.wait_until(lambda: min(finished(1), finished(2)) >= 2)
        self.call("scontrol", "requeue", f"{array}_1")
        self.call("scancel", f"{array}_2")
        self.wait_until(lambda: self.state(f"{array}_1") == "PENDING", pause=0.2)
        # Slurm would wait two minutes. In the very second of the requeue it would refuse the task.
        self.call("scontrol", "update", f"JobId={array}_1", "StartTime=now+3")
        self.assertEqual(self.outcome(merge), "FAILED")
        self.assertIn("resuming with", (shards / "1-of-3.log").read_text())
        self.assertEqual(len(self.cases(shards / "1-of-3.json")), 20)
        self.assertIn(f"{20 - finished(2)} of 60 cases are missing",
                      (shards / "merge.log").read_text())

        self.assertEqual(self.outcome(self.submit(*sweep)[1]), "COMPLETED")
        cases = self.cases(RESULTS)
        self.assertEqual(numbers(cases), list(range(60)))
        self.assertEqual({(case["status"], case["axes"]["how"]) for case in cases},
                         {("ok", "it's $HOME")})
        # Only the two cases that were cut short have begun twice.
        self.assertLessEqual(len(self.prepared()), 62)

        # Tasks that die at once would leave these shards for the merge.
        broken = self.folder / "broken"
        broken.write_text("#!/bin/sh\nexit 1\n")
        broken.chmod(0o755)
        for command in (broken, *HOST, *sweep), (PROGRAM, *HOST, *axes(i="0:2")):
            self.refused("3", RESULTS, "--", *command, program=SCRIPT, saying="another program or")
        self.assertEqual(self.call("squeue", "-h"), "")

        self.tare(*HOST, "--json", shards / "0-of-3.json")
        self.assertEqual(self.outcome(self.submit(*sweep)[1]), "FAILED")
        self.assertIn("different selection", (shards / "0-of-3.log").read_text())
        self.assertIn("nothing was merged", (shards / "merge.log").read_text())
        (shards / "stamp").unlink()
        self.refused("3", RESULTS, "--", PROGRAM, *HOST, *sweep, program=SCRIPT, saying="remove it")
        self.assertEqual(self.cases(RESULTS), cases)


unittest.main()
