"""The life of a node's process. Nothing slow is imported before the signals are taken over."""

import gc
import importlib
import os
import signal
import sys
from typing import Any, NoReturn

from sifttrack.errors import InputError
from sifttrack.process import quieten_libraries

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
BAD_INPUT = 2  # the exit status; a crash has 1
GRACE = 1.5  # seconds for an orderly end, after which the process just exits


def run(module: str) -> NoReturn:
    """Spin the node that the module's `create` returns, until Ctrl-C or SIGTERM."""
    for number in (*STOP_SIGNALS, signal.SIGALRM):
        signal.signal(number, lambda *_: _leave(0))
    quieten_libraries()
    gc.disable()  # the start makes many objects and no garbage to speak of
    try:
        _spin(module)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
    else:
        _leave(0)
    gc.collect()  # a half-made node holds its shared memory, which would outlast the process
    _leave(BAD_INPUT)


def _spin(module: str) -> None:
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    # rclpy's own handlers shut the context down under a running callback, whose next publication then raises.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        _serve(importlib.import_module(module).create())
    finally:
        rclpy.shutdown()


def _serve(node: Any) -> None:
    from rclpy.executors import SingleThreadedExecutor

    gc.freeze()  # or each full collection would visit them all, and hold a picture up for a tenth of a second
    gc.enable()

    def stop(*_: Any) -> None:
        if not node.finished:
            node.finished = True
            signal.setitimer(signal.ITIMER_REAL, GRACE)

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    node.get_logger().info("ready")
    try:
        while not node.finished:
            executor.spin_once()  # the node's tick ends the wait, so that Python gets to run a signal's handler
    finally:
        node.destroy_node()


def _leave(status: int) -> NoReturn:
    """Exit without waiting for threads, such as one that is stuck on a dead camera."""
    os._exit(status)
