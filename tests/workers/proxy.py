"""Stands between the driver and a worker, and alters the worker's replies.

Usage: proxy.py WORKER --serve. The environment says what to alter:
OLDER  if set, the worker seems to be from before workers checked their timed calls
SCALE  the factor by which its samples are multiplied
"""

import json
import os
import socket
import subprocess
import sys

driver = socket.socket(fileno=os.dup(3))
ours, theirs = socket.socketpair()
os.dup2(theirs.fileno(), 3)
subprocess.Popen(sys.argv[1:], pass_fds=[3])
os.close(3)
theirs.close()

for_driver, from_worker = driver.makefile("w"), ours.makefile()
while True:
    request, files, _, _ = socket.recv_fds(driver, 1 << 20, 64)
    if not request:
        break
    socket.send_fds(ours, [request], files)
    for file in files:
        os.close(file)
    reply = json.loads(from_worker.readline())
    reply["samples_s"] = [each * float(os.environ.get("SCALE", "1")) for each in reply["samples_s"]]
    if "OLDER" in os.environ:
        del reply["span"], reply["calls"]
        if reply["description"]:
            reply["description"]["abilities"].remove("checked_calls")
    print(json.dumps(reply), file=for_driver, flush=True)
