"""A thin proxy in front of Deno's notebook kernel, which mends what the pinned one gets wrong.

    python notebook_kernel.py LIB_FOLDER DENO jupyter --kernel --conn CONNECTION_FILE

It binds every channel, since Deno has no transport but TCP, and reaches Deno on the loopback.
docs/notebooks.md says what changes for the user.
"""
import contextlib
import functools
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from collections import deque
from pathlib import Path

import psutil
import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

# Runs before the first cell. The listener keeps the kernel alive, and shows that JavaScript is
# free to run. A cell that was stopped after an `await` ends only when its promise is collected.
PRELUDE = """
Deno.addSignalListener("SIGINT", () => {
  gc();
  const awake = { data: {}, metadata: { parselab: "awake" }, transient: {} };
  Deno.jupyter.broadcast("display_data", awake);
});
"""
# Seconds between the signals that follow an interrupt.
PAUSE = 0.5
# Code that computes for so many seconds of processor time, deaf to a signal, is stopped by force.
# By the clock, an idle kernel on a busy machine would seem deaf, and so lose its listeners.
PATIENCE = 2.0
# After so many signals, a cell that does not end is explained.
SIGNALS = 10
WAITING = (
    "Still running. A cell that awaits a timer, a file or a download stops only at a restart.\n"
)
# The name of the error that Deno gives for a cell that was stopped by force.
TERMINATED = "invalid type: null, expected struct EvaluateResponse"
# Faults whose message says it all.
PLAIN_ERRORS = ("Interrupted", "ParselabError")
# In the print of `deno doc`: a declaration, and a member of one with its description.
DECLARATION = r"(?:private )?(?:async )?(?:function|class|interface|type|const) (\w+)"
MEMBER = r"^  (?:readonly |async |get )?(\w+)\??([(:]).*\n(?:    .*\n)*"


def maskable(code, cursor):
    """Whether the dotted name before the cursor is ASCII, and so survives `masked`."""
    return re.match(r"[\w$.\x80-\U0010ffff]*", code[:cursor][::-1]).group().isascii()


def masked(code):
    """Deno takes a cursor's place in characters for one in bytes. In ASCII they are the same."""
    return re.sub(r"[^\x00-\x7f]", " ", code)


def name_at(code, cursor):
    """The dotted name under the cursor, or before the bracket that it follows."""
    before = re.match(r"\(?([\w$.]*)", code[:cursor][::-1])
    after = "" if before.group().startswith("(") else re.match(r"\w*", code[cursor:]).group()
    return before.group(1)[::-1] + after


@functools.cache
def manual(deno, library, private, *patterns):
    """What `deno doc` says of each declaration in some files of the library, by name."""
    modules = [path for pattern in patterns for path in Path(library).glob(pattern)]
    printed = subprocess.run(
        [deno, "doc", "--quiet", *(["--private"] if private else []), *modules],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NO_COLOR": "1"},
    ).stdout
    entries = {}
    for entry in re.split(r"^(?:Defined in |file:).*\n\n", printed, flags=re.MULTILINE):
        if found := re.match(DECLARATION, entry):
            known = entries.get(found[1], "")
            entries[found[1]] = known if entry in known else known + entry
    return entries


def member_help(entries, name, offered):
    """Help on a member, from the largest of our types whose methods are all `offered`."""
    fitting = []
    for entry in entries:
        members = list(re.finditer(MEMBER, entry, flags=re.MULTILINE))
        methods = {one[1] for one in members if one[2] == "("} - {"constructor"}
        text = "".join(one.group() for one in members if one[1] == name)
        if text and methods <= offered:
            fitting.append((len({one[1] for one in members} & offered), len(methods), text))
    found, methods, text = max(fitting, default=(0, 0, ""))
    # One field in common is chance.
    return textwrap.dedent(text) if methods or found > 1 else None


def shorten(error):
    if error.get("ename", TERMINATED) == TERMINATED:  # The reply for such a cell has no name.
        error.update(ename="Interrupted", evalue="the cell was stopped, and variables are kept")
    if error["ename"] in PLAIN_ERRORS:
        error["traceback"] = [f"{error['ename']}: {error['evalue']}"]


def address(connection, channel):
    transport = connection.get("transport", "tcp")
    separator = ":" if transport == "tcp" else "-"
    return f"{transport}://{connection['ip']}{separator}{connection[channel + '_port']}"


def beat(connection):
    """Echoes the heartbeat, in a thread that nothing keeps busy."""
    socket = zmq.Context().socket(zmq.ROUTER)
    socket.bind(address(connection, "hb"))
    threading.Thread(target=zmq.proxy, args=(socket, socket), daemon=True).start()


class Cell:
    """The request that Deno is executing."""

    def __init__(self, request):
        self.request = request
        self.reply = None  # The reply and the last status are held back until both have come.
        self.idle = None
        self.trainings = 0  # Trainings under way, which stop by themselves at a signal.
        self.deadline = None  # After an interrupt: when to look at the cell again.
        self.heard = 0.0  # Deno's processor time at the interrupt, or when it last heard a signal.
        self.signals = 0


class Proxy:
    def __init__(self, library, command, outer, inner_file):
        self.manual = functools.partial(manual, command[0], library)
        self.session = Session(
            key=outer["key"].encode(), signature_scheme=outer["signature_scheme"]
        )
        self.context = zmq.Context()
        self.waiting = deque()  # Requests that Deno has not been sent yet.
        self.cell = None

        kinds = {"shell": zmq.ROUTER, "stdin": zmq.ROUTER, "control": zmq.ROUTER, "iopub": zmq.PUB}
        self.front = {name: self.socket(kind) for name, kind in kinds.items()}
        for name, socket in self.front.items():
            socket.bind(address(outer, name))
        beat(outer)

        signing = {"key": self.session.key, "signature_scheme": outer["signature_scheme"]}
        _, inner = write_connection_file(inner_file, ip="127.0.0.1", **signing)
        kinds = {"shell": zmq.DEALER, "stdin": zmq.DEALER, "control": zmq.DEALER, "iopub": zmq.SUB}
        self.back = {name: self.socket(kind) for name, kind in kinds.items()}
        for name, socket in self.back.items():
            socket.identity = self.session.bsession  # Deno routes a prompt by the shell's identity.
            socket.connect(address(inner, name))
        self.back["iopub"].subscribe(b"")

        # Jupyter signals the whole process group. Deno ignores that until its prelude has run.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        flags = ",".join(filter(None, [os.environ.get("DENO_V8_FLAGS"), "--expose-gc"]))
        variables = {**os.environ, "DENO_V8_FLAGS": flags, "PARSELAB_KERNEL_PROXY": "1"}
        self.deno = psutil.Popen([*command, inner_file, "--quiet"], env=variables)
        signal.signal(signal.SIGINT, self.on_interrupt)
        signal.signal(signal.SIGTERM, lambda *_: self.stop())

    def socket(self, kind):
        socket = self.context.socket(kind)
        socket.hwm = 0  # A burst of output is queued, not dropped.
        socket.linger = 500
        return socket

    def relay(self, socket, handle):
        try:
            identities, frames = self.session.feed_identities(socket.recv_multipart())
            message = self.session.deserialize(frames)
        except (ValueError, TypeError) as error:  # Malformed, or not signed with the key.
            return print(f"parselab's kernel dropped a message: {error}", file=sys.stderr)
        handle(identities, message)

    def send(self, socket, identities, message):
        self.session.send(socket, message, ident=identities, buffers=message.get("buffers"))

    def forward(self, channel, identities, message):
        """Passes one of Deno's messages on, unless it answers the proxy's own."""
        if message["parent_header"].get("session") != self.session.session:
            self.send(self.front[channel], identities, message)

    def publish(self, kind, content, request):
        self.session.send(self.front["iopub"], kind, content, parent=request)

    def answer(self, identities, request, content):
        """Replies in Deno's place."""
        kind = request["msg_type"].replace("_request", "_reply")
        self.publish("status", {"execution_state": "busy"}, request)
        self.session.send(self.front["shell"], kind, content, parent=request, ident=identities)
        self.publish("status", {"execution_state": "idle"}, request)

    def connect(self):
        """Waits until Deno's broadcasts arrive, since those before a subscription are lost."""
        while self.deno.poll() is None and not self.back["iopub"].poll(100):
            self.session.send(self.back["shell"], "kernel_info_request", {})
            while self.deno.poll() is None and not self.back["shell"].poll(100):
                pass
            if self.back["shell"].poll(0):
                self.relay(self.back["shell"], self.on_reply)
        prelude = {"code": PRELUDE, "silent": True, "store_history": False, "user_expressions": {}}
        self.waiting.append(([], self.session.msg("execute_request", prelude)))

    def is_of_cell(self, message):
        return self.cell and message["parent_header"].get("msg_id") == self.cell.request["msg_id"]

    def on_request(self, identities, request):
        self.waiting.append((identities, request))

    def members_of(self, value):
        """The names that Tab offers after a value. No cell is running, so Deno answers at once."""
        asked = {"code": f"{value}.", "cursor_pos": len(value) + 1}
        request = self.session.send(self.back["shell"], "complete_request", asked)
        replies = []

        def take(identities, reply):
            if reply["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                replies.append(reply["content"]["matches"])
            else:
                self.on_reply(identities, reply)

        while not replies and self.back["shell"].poll(5000):
            self.relay(self.back["shell"], take)
        return set(*replies)

    def help_on(self, dotted):
        exports = self.manual(False, "mod.ts", "parts.ts")
        value, dot, name = dotted.rpartition(".")
        if not dot:
            return exports.get(name)
        offered = self.members_of(value) if value and value.isascii() else set()
        if offered >= {"loadParser", "drawTree"} or "defineLoss" in offered:  # One of our modules.
            return exports.get(name)
        results = self.manual(True, "parsing/*.ts", "display/*.ts")
        return member_help([*exports.values(), *results.values()], name, offered)

    def dispatch(self, identities, request):
        kind = request["msg_type"]
        content = request["content"]
        if kind == "inspect_request":
            entry = self.help_on(name_at(content["code"], content["cursor_pos"]))
            found = {"found": bool(entry), "data": {"text/plain": entry} if entry else {}}
            return self.answer(identities, request, {"status": "ok", "metadata": {}, **found})
        if kind == "complete_request":
            cursor = content["cursor_pos"]
            if not maskable(content["code"], cursor):
                nothing = {"matches": [], "cursor_start": cursor, "cursor_end": cursor}
                return self.answer(identities, request, {"status": "ok", "metadata": {}, **nothing})
            # Deno offers nothing unless the cursor is at the end.
            content["code"] = masked(content["code"][:cursor])
        if kind == "execute_request":
            self.cell = Cell(request)
        self.send(self.back["shell"], identities, request)

    def on_reply(self, identities, reply):
        if not self.is_of_cell(reply):
            return self.forward("shell", identities, reply)
        if reply["content"]["status"] == "error":
            shorten(reply["content"])
        self.cell.reply = (identities, reply)

    def on_broadcast(self, identities, message):
        content = message["content"]
        note = (content.get("metadata") or {}).get("parselab")
        if note:
            return self.on_note(note)
        if message["msg_type"] == "error":
            shorten(content)
        if self.is_of_cell(message) and content.get("execution_state") == "idle":
            self.cell.idle = (identities, message)
        else:
            self.forward("iopub", identities, message)

    def processor_time(self):
        times = self.deno.cpu_times()
        return times.user + times.system

    def on_note(self, note):
        """Word from the prelude, or from lib/display/notebook.ts."""
        cell = self.cell
        if cell and note == "awake":
            cell.heard = self.processor_time()
        elif cell:
            # A training that an earlier cell did not await may end in this one.
            cell.trainings = max(0, cell.trainings + (1 if note == "training" else -1))

    def on_interrupt(self, *_):
        if self.cell and not self.cell.deadline:
            self.cell.heard = self.processor_time()
            self.cell.deadline = time.monotonic() + PAUSE

    def pursue_interrupt(self, cell):
        """Signals again and again until the cell ends, and stops it if it is deaf to a signal."""
        cell.deadline = time.monotonic() + PAUSE
        if cell.trainings:
            cell.heard = self.processor_time()
        elif self.processor_time() - cell.heard > PATIENCE:
            self.session.send(self.back["control"], "interrupt_request", {})
            cell.heard = self.processor_time()
            cell.signals = 0
            return
        else:
            cell.signals += 1
            if cell.signals == SIGNALS:
                self.publish("stream", {"name": "stderr", "text": WAITING}, cell.request)
        self.deno.send_signal(signal.SIGINT)

    def finish(self, cell):
        """After an error or an interrupt, withdraws the cells that were asked for before it."""
        options = cell.request["content"]
        failed = cell.reply[1]["content"]["status"] == "error"
        stops = failed and options.get("stop_on_error", True) and not options.get("silent")
        stops = stops or cell.deadline is not None
        while stops and self.front["shell"].poll(100):
            self.relay(self.front["shell"], self.on_request)
        self.forward("shell", *cell.reply)
        self.forward("iopub", *cell.idle)
        count = cell.reply[1]["content"]["execution_count"]
        withdrawn = [
            item for item in self.waiting if stops and item[1]["msg_type"] == "execute_request"
        ]
        for item in withdrawn:
            self.waiting.remove(item)
            self.answer(*item, {"status": "aborted", "execution_count": count})

    def advance(self):
        """Deno gets one cell at a time, so that those behind it can still be withdrawn."""
        cell = self.cell
        if cell and cell.reply and cell.idle:
            self.cell = None
            self.finish(cell)
        elif cell and cell.deadline and time.monotonic() > cell.deadline:
            if not (cell.reply or cell.idle):
                self.pursue_interrupt(cell)
        while self.waiting and not self.cell:
            self.dispatch(*self.waiting.popleft())

    def stop(self):
        # After an orderly shutdown, Deno has already gone.
        with contextlib.suppress(psutil.NoSuchProcess):
            self.deno.kill()

    def run(self):
        routes = {
            self.front["shell"]: self.on_request,
            self.back["shell"]: self.on_reply,
            self.back["iopub"]: self.on_broadcast,
            self.front["stdin"]: functools.partial(self.send, self.back["stdin"]),
            self.back["stdin"]: functools.partial(self.send, self.front["stdin"]),
            self.front["control"]: functools.partial(self.send, self.back["control"]),
            self.back["control"]: functools.partial(self.forward, "control"),
        }
        poller = zmq.Poller()
        for socket in routes:
            poller.register(socket, zmq.POLLIN)
        parent = os.getppid()
        # A kernel whose Jupyter was killed would hold its memory for ever.
        while self.deno.poll() is None and os.getppid() == parent:
            self.advance()
            for socket, _ in poller.poll(100):
                self.relay(socket, routes[socket])
        # Deno may have gone before its reply to a shutdown was passed on.
        if self.back["control"].poll(100):
            self.relay(self.back["control"], routes[self.back["control"]])


def main():
    library, *command, connection_file = sys.argv[1:]
    with open(connection_file) as file:
        outer = json.load(file)
    with tempfile.TemporaryDirectory() as folder:
        proxy = Proxy(library, command, outer, os.path.join(folder, "kernel.json"))
        proxy.connect()
    try:
        proxy.run()
    finally:
        proxy.stop()
        proxy.context.destroy()
    return proxy.deno.wait()


if __name__ == "__main__":
    sys.exit(main())
