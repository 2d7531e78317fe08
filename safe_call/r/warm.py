"""Workers forked from an R that has started and warmed up, but never run untrusted code.

R's own `mcfork` would leave them in one sandbox with their parent. Forked by a nursery, each is
confined as a freshly started one is.
"""

import marshal
import os

from safe_call import host
from safe_call.limits import MIB
from safe_call.nursery import Nursery
from safe_call.r import process
from safe_call.r.installation import Installation

_LIBRARIES = ("libRblas.so", "libRlapack.so", "libR.so")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# A collection would copy every page that a worker shares with its parent.
_HEAP = process.Heap(64 * MIB, 1_500_000)
_LEAST_MEMORY = 384 * MIB
"""Those pages and that garbage count towards a worker's limit, and must be a small part of it."""
_PROGRAM = b"""local({ %s
    prepare()
    warm_up()
    own <- environment()
    as.call(list(function() { tempdir(check = TRUE); %s }))
})"""


def nursery(r: Installation, memory: int) -> Nursery | None:
    """`process.serve` must follow for each of its workers. `None` where R cannot be forked."""
    libraries = [os.path.join(r.home, "lib", name) for name in _LIBRARIES]
    if not host.has_seccomp() or process.has_few_files() or not os.path.isfile(libraries[-1]):
        return None
    if memory < _LEAST_MEMORY:
        return None
    code = _PROGRAM % (
        process.code("safe_call.r", *process.WORKER, "warm"),
        process.boot("own").encode(),
    )
    environment = {**_ONE_THREAD, **r.environment, **_HEAP.variables(memory)}
    order = [*filter(os.path.isfile, libraries)], environment, _HEAP.options, code
    parent = Nursery("safe_call.r.embedded", ["safe_call.r"])
    parent.tell(marshal.dumps(order))
    return parent
