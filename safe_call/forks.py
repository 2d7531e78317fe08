"""The nursery's own loop: fork a worker, or end one, as the supervisor asks."""

import _socket
import gc
import marshal
import os
import sys

from safe_call import child, confinement, kernel
from safe_call.limits import Limits, Sandbox

CONTROL = 3
LARGEST_PACKET = 1 << 17


def main() -> None:
    kernel.prctl(kernel.SET_DUMPABLE, 0)  # Or one worker could plant code in all later ones.
    entry = __import__(sys.argv[1], fromlist=["main"])
    control = _socket.socket(fileno=CONTROL)
    inherited: dict[str, str] = {}
    gc.freeze()
    while True:
        message, rights, _, _ = control.recvmsg(LARGEST_PACKET, _socket.CMSG_SPACE(16))
        if not message:
            return
        request = marshal.loads(message)
        if isinstance(request, int):
            control.send(b"%d" % child.kill(request))
            continue
        (*places, limits), environment = request
        pipes = memoryview(rights[0][2]).cast("i").tolist()
        sandbox = Sandbox._make((*places, Limits(*limits)))
        # Each page that a fork writes to is copied, so what all forks share is done before.
        confinement.prepare(sandbox)
        if not inherited:
            os.environ.update(inherited := environment)
        changed = environment.items() - inherited.items()
        pid = os.fork()
        if pid == 0:
            control.detach()
            kernel.prctl(kernel.SET_DUMPABLE, 1)
            os.environ.update(changed)
            child.become_worker(pipes, sandbox, entry.main)
        control.send(b"%d" % pid)
        for descriptor in pipes:
            os.close(descriptor)
