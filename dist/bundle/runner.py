"""Serves one function of a user's file to agent-spec, in the protocol of docs/python.md.

Started as: python runner.py agent|check FILE FUNCTION
It needs only the standard library of Python 3.10.
"""

from __future__ import annotations

import asyncio
import importlib
import inspect
import json
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, BinaryIO, NoReturn

Message = dict[str, Any]

# For exit handlers to run once agent-spec has gone.
GRACE_SECONDS = 1
# Taken before the user's code can change it.
START_FOLDER = Path.cwd()
TRACE_KEYS = ("output", "error", "toolsCalled", "toolCalls", "tokens", "steps", "latency")


class UsageError(Exception):
    """A mistake that a traceback would not explain."""


@dataclass(frozen=True)
class Context:
    session: str
    trial: int
    seed: int
    history: list[dict[str, str]]
    vars: dict[str, Any]
    config: dict[str, Any]
    services: dict[str, str]


class Trace(dict[str, Any]):
    """Notes each read of a field that nobody supplied, since no check may pass on one."""

    def __init__(self, known: Message) -> None:
        super().__init__(known)
        self.unknown_read: list[str] = []

    def __missing__(self, key: str) -> None:
        if key in TRACE_KEYS:
            self.unknown_read.append(key)
        raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.get(key, self) is not self

    def copy(self) -> Trace:
        copied = Trace(self)
        copied.unknown_read = self.unknown_read
        return copied

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default


class Function:
    """The user's function. All calls share one event loop, since async clients are tied to it."""

    def __init__(self, path: Path, name: str) -> None:
        self.loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self.loop)
        function = getattr(import_file(path), name, None)
        if not callable(function):
            raise UsageError(
                f"it has no function {name}. Name yours after a colon, as in {path.name}:my_function."
            )
        self.function: Callable[..., object] = function
        self.signature = inspect.signature(function)

    def call(self, first: object, context: object) -> object:
        # A call of asyncio.run leaves the thread without a loop.
        asyncio.set_event_loop(self.loop)
        result = self.start(first, context)
        return self.loop.run_until_complete(result) if inspect.isawaitable(result) else result

    def start(self, first: object, context: object) -> object:
        for position, parameter in enumerate(self.signature.parameters.values()):
            is_named = position > 0 and parameter.name in ("context", "ctx")
            if is_named and parameter.kind is not parameter.POSITIONAL_ONLY:
                return self.function(first, **{parameter.name: context})
            is_required = position == 1 and parameter.default is parameter.empty
            if parameter.kind is parameter.VAR_POSITIONAL or (
                is_required and parameter.kind is not parameter.VAR_KEYWORD
            ):
                return self.function(first, context)
        return self.function(first)


def import_file(path: Path) -> ModuleType:
    """Imports a file as part of its package, if it is in one, so that relative imports work."""
    root = path.parent
    while (root / "__init__.py").exists() and root.name.isidentifier():
        root = root.parent
    own_folder = str(Path(__file__).resolve().parent)
    sys.path[:] = [str(root), str(START_FOLDER), *(it for it in sys.path if it != own_folder)]
    if root != path.parent:
        name = ".".join(path.relative_to(root).with_suffix("").parts)
        return importlib.import_module(name.removesuffix(".__init__"))
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules.setdefault(path.stem, module)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    return module


def run_agent(function: Function, request: Message) -> Message:
    context = Context(**{name: request[name] for name in Context.__annotations__})
    result = function.call(request["input"], context)
    if isinstance(result, dict):
        for slip, key in (("tool_calls", "toolCalls"), ("tools_called", "toolsCalled")):
            if result.get(slip) and key not in result:
                raise UsageError(f"the agent's {slip} would not be checked; return them as {key}")
        # A framework's state may hold anything beside these.
        result = {key: result[key] for key in TRACE_KEYS if key in result}
    output = (result.get("output") or "") if isinstance(result, dict) else result
    if not isinstance(output, str):
        kind = "None" if output is None else f"a value of type {type(output).__name__}"
        raise UsageError(f"the agent's answer is {kind}; return a string, or a dict with output")
    return {"result": result}


def run_check(function: Function, request: Message) -> Message:
    trace = Trace(request["trace"])
    try:
        result = function.call(trace, SimpleNamespace(vars=request["vars"]))
    except AssertionError as failure:
        result = {"pass": False, "message": with_place(str(failure) or "assert failed", failure)}
    except Exception:
        if not trace.unknown_read:
            raise
        result = False
    return {"result": result, "unknownRead": trace.unknown_read}


def as_text(value: object) -> str:
    """An exception's own text may be empty, which would pass for no error."""
    return repr(value) if isinstance(value, BaseException) else str(value)


def with_place(message: str, error: BaseException) -> str:
    """Adds the innermost line of the user's own code."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        is_installed = {"site-packages", "dist-packages"} & set(path.parts)
        is_python = path.is_relative_to(Path(os.__file__).parent)
        if path.is_file() and frame.filename != __file__ and not is_installed and not is_python:
            shown = path.relative_to(START_FOLDER) if path.is_relative_to(START_FOLDER) else path
            return f"{message} ({shown.as_posix()}:{frame.lineno})"
    return message


def report(error: BaseException) -> str:
    """Prints the traceback from the user's first frame on, and gives the error in a line."""
    if isinstance(error, UsageError):
        return str(error)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(
        ("__main__", "asyncio.", "importlib")
    ):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
    # A task group, as in the MCP client, wraps the error that says what happened.
    while type(error).__name__ == "ExceptionGroup":
        error = error.exceptions[0]  # type: ignore[attr-defined]
    return with_place(f"{type(error).__name__}: {error}".removesuffix(": "), error)


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps standard input and output for the protocol, from C code and subprocesses too."""
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Windows ends a process with the Node that started it.
    if sys.platform != "win32":
        source, (requests, sink) = requests, os.pipe()
        if os.fork() == 0:
            for descriptor in (1, 2, replies, requests):
                os.close(descriptor)
            relay(source, sink)
        os.close(source)
        os.close(sink)
    return os.fdopen(requests, "rb"), os.fdopen(replies, "wb")


def relay(source: int, sink: int) -> NoReturn:
    """Passes requests on until agent-spec has gone, then ends the worker's process group.

    A thread could not do this while a loop in C code holds the interpreter's lock.
    """
    try:
        with os.fdopen(sink, "wb") as worker:
            while chunk := os.read(source, 65536):
                worker.write(chunk)
                worker.flush()
    finally:
        time.sleep(GRACE_SECONDS)
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)


def main() -> None:
    role, file, name = sys.argv[1:]
    # The user's file may parse its own arguments.
    sys.argv = [file]
    requests, replies = take_streams()

    def send(message: Message) -> None:
        replies.write(json.dumps(message, allow_nan=False, default=as_text).encode() + b"\n")
        replies.flush()

    try:
        function = Function(Path(file), name)
    except Exception as error:
        send({"ready": False, "error": report(error)})
        return
    send({"ready": True})

    run = run_agent if role == "agent" else run_check
    loop, reader = function.loop, ThreadPoolExecutor(1)
    # The loop runs between turns too, for the tasks that the agent has left on it.
    while line := loop.run_until_complete(loop.run_in_executor(reader, requests.readline)):
        request = json.loads(line)
        try:
            send({"replyTo": request["id"], **run(function, request)})
        except (Exception, asyncio.CancelledError) as error:
            send({"replyTo": request["id"], "error": report(error)})


if __name__ == "__main__":
    main()
