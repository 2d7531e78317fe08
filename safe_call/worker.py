"""The supervisor's side of a worker: messages, captured output, and the watch on its limits."""

import time
from collections.abc import Callable
from io import RawIOBase
from select import select
from typing import NamedTuple, NoReturn

from safe_call import scratch
from safe_call.limits import Allowance, Cause, HostError, Lost, Sandbox
from safe_call.line import HEADER, frame
from safe_call.usage import Usage

START_SECONDS = 30
_TICK = 0.01
_TICKS_PER_DISK_CHECK = 20
_CHUNK = 1 << 16
_STARVED = 0.25
"""A step that gets less than this part of its time on the clock was not given a fair chance."""


class Process(NamedTuple):
    """A started worker. Its streams never block; `end` kills it all and gives the exit status."""

    requests: RawIOBase
    replies: RawIOBase
    output: RawIOBase
    errors: RawIOBase
    measure: Callable[[], Usage]
    end: Callable[[], int]
    greeting: bytes = b""


class Output(NamedTuple):
    stdout: bytes
    stderr: bytes


def starting() -> Allowance:
    """For work that is not charged to the untrusted code."""
    return Allowance(START_SECONDS, time.monotonic() + START_SECONDS)


class Worker:
    """Each method that takes an allowance raises `Lost` when the worker is, or has been, lost."""

    def __init__(self, process: Process, sandbox: Sandbox) -> None:
        self.lost: Lost | None = None
        self._process = process
        self._sandbox = sandbox
        self._status: int | None = None
        self._written_off = time.monotonic()
        self._greeted = False
        self._inbox = bytearray()
        self._printed = {process.output: bytearray(), process.errors: bytearray()}
        self._pipes = [stream for stream in self._printed if not stream.seekable()]
        self._cpu = self._unmeasured = 0.0
        self._ticks = 0

    def ask(self, message: bytes, allowance: Allowance) -> bytes:
        self.send(message, allowance)
        return self.receive(allowance)

    def send(self, message: bytes, allowance: Allowance) -> None:
        self.wait_until_ready()
        self.post(message, allowance)

    def post(self, message: bytes, allowance: Allowance) -> None:
        """Send without awaiting the greeting, so that the worker finds it there once it is up."""
        rest = memoryview(frame(message))
        while True:
            try:
                rest = rest[self._process.requests.write(rest) or 0 :]
            except OSError:
                self._died()
            if not rest:
                return
            self._wait(allowance, writing=True)

    def receive(self, allowance: Allowance) -> bytes:
        self.wait_until_ready()
        inbox = self._inbox
        while len(inbox) < HEADER:
            self._read(allowance)
        end = HEADER + int.from_bytes(inbox[:HEADER], "big")
        if end > self._sandbox.limits.message:
            self.lose("oversize", self._sandbox.limits.message)
        while len(inbox) < end:
            self._read(allowance)
        message = bytes(memoryview(inbox)[HEADER:end])
        del inbox[:end]
        return message

    def wait_until_ready(self) -> None:
        """Await the greeting. Until then no untrusted code has run, so a failure is the host's."""
        if self.lost:
            raise self.lost
        if self._greeted:
            return
        self._greeted = True
        try:
            greeting = self.receive(starting())
            if greeting != self._process.greeting:
                self.lose("garbage")
        except Lost as lost:
            said = self.take_output().stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise HostError(f"a worker could not start ({said or lost.cause})") from None
        self.write_off(_TICK)  # A quicker start is too short to measure.
        self._unmeasured = 0.0

    def write_off(self, interval: float) -> None:
        """Charge no later step for what it has computed so far. At most once in each `interval`."""
        if time.monotonic() - self._written_off > interval:
            self._cpu, self._written_off = self._process.measure().cpu, time.monotonic()

    def take_output(self) -> Output:
        """What the worker printed since the last time, cut at the limit. It works once lost too."""
        if self._status is None:
            for stream in self._printed:
                self._capture(stream)
        output = Output(*map(bytes, self._printed.values()))
        for printed in self._printed.values():
            printed.clear()
        return output

    def lose(self, cause: Cause, amount: float = 0) -> NoReturn:
        """Give the worker up, for instance because its reply makes no sense."""
        self.stop()
        self.lost = Lost(cause, amount)
        raise self.lost

    def stop(self) -> int:
        """End the worker and all that it started, and return its exit status."""
        if self._status is None:
            self._status = self._process.end()
            self.lost = Lost("exit", self._status)
            for stream in self._printed:
                self._capture(stream)
            for stream in (self._process.requests, self._process.replies, *self._printed):
                stream.close()
        return self._status

    def _died(self) -> NoReturn:
        status = self.stop()
        self.lose("exit" if status >= 0 else "crash", abs(status))

    def _read(self, allowance: Allowance) -> None:
        self._wait(allowance, writing=False)
        try:
            chunk = self._process.replies.read(_CHUNK)
        except OSError:
            chunk = b""
        if chunk == b"":
            self._died()
        self._inbox += chunk or b""

    def _wait(self, allowance: Allowance, writing: bool) -> None:
        """Wait for the line, and meanwhile take the worker's output and watch its limits."""
        while not self._ready(allowance, writing, max(0, _TICK - self._unmeasured)):
            if self._unmeasured >= _TICK:
                self._watch(allowance, writing)
        if self._unmeasured >= _TICK:
            self._watch(allowance, writing)

    def _ready(self, allowance: Allowance, writing: bool, timeout: float) -> bool:
        reading = self._pipes if writing else [self._process.replies, *self._pipes]
        started = time.monotonic()
        readable, writable, _ = select(reading, [self._process.requests] * writing, [], timeout)
        for stream in readable:
            if stream in self._printed:
                self._capture(stream)
        waited = time.monotonic() - started
        self._unmeasured += waited
        allowance.waited += waited
        return bool(writable) or self._process.replies in readable

    def _capture(self, stream: RawIOBase) -> None:
        printed, limit = self._printed[stream], self._sandbox.limits.output
        if stream in self._pipes:
            chunk = stream.read(_CHUNK)
            if chunk == b"":
                self._pipes.remove(stream)
            printed += (chunk or b"")[: limit - len(printed)]
        elif stream.seekable():
            printed += stream.read(limit - len(printed)) or b""
            stream.seek(0, 2)

    def _watch(self, allowance: Allowance, writing: bool) -> None:
        usage, limits = self._process.measure(), self._sandbox.limits
        # A worker that has answered sleeps because it is waiting for us, and that is not its time.
        asleep = not usage.awake and not self._ready(allowance, writing, 0)
        allowance.used += max(usage.cpu - self._cpu, self._unmeasured if asleep else 0)
        self._cpu, self._unmeasured = usage.cpu, 0.0
        self._ticks += 1
        if usage.threads > limits.processes:
            self.lose("processes", limits.processes)
        if usage.memory > limits.memory:
            self.lose("memory", limits.memory)
        if self._ticks % _TICKS_PER_DISK_CHECK == 0 and scratch.overflows(
            self._sandbox.root, limits
        ):
            self.lose("disk", limits.disk)
        if allowance.used > allowance.seconds:
            self.lose("time", allowance.seconds)
        if time.monotonic() > allowance.deadline:
            if allowance.waited > 1 and allowance.used < _STARVED * allowance.waited:
                self.stop()
                raise HostError("the server is too busy")
            self.lose("time")
