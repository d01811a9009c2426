"""Drives the notebook kernel as JupyterLab does. Reads a list of steps, and prints their results.

    kernel.py [TRANSPORT]
"""
import json
import sys

import zmq
from jupyter_client.manager import KernelManager

TIMEOUT = 300
manager = KernelManager(kernel_name="deno", transport=(sys.argv[1:] or ["tcp"])[0])
manager.start_kernel()
client = manager.client()
client.start_channels()
client.wait_for_ready(timeout=TIMEOUT)


def run(code, interrupt_at=None):
    """Presses Interrupt once, at the first output that has the text or the type `interrupt_at`."""
    seen = {"printed": "", "value": None, "traceback": None, "displays": {}}

    def watch(message):
        nonlocal interrupt_at
        content = message["content"]
        seen["printed"] += content.get("text", "")
        seen["traceback"] = content.get("traceback", seen["traceback"])
        if message["msg_type"] == "execute_result":
            seen["value"] = content["data"].get("text/plain")
        if display := (content.get("transient") or {}).get("display_id"):
            seen["displays"][display] = content["data"]["text/plain"]
        if interrupt_at in [content.get("text", "").strip(), *content.get("data", {})]:
            interrupt_at = None
            manager.interrupt_kernel()

    client.execute_interactive(code, output_hook=watch, timeout=TIMEOUT)
    return seen


def complete(code):
    """The cell after Tab, at its end or in place of a ‸, and the first match."""
    cursor = f"{code}‸".index("‸")
    code = code.replace("‸", "")
    reply = client.complete(code, cursor, reply=True, timeout=TIMEOUT)["content"]
    if not reply["matches"]:
        return code
    return code[: reply["cursor_start"]] + reply["matches"][0] + code[reply["cursor_end"] :]


def next_reply():
    """A slow start leaves late answers to `wait_for_ready` in the channel."""
    while (message := client.get_shell_msg(timeout=TIMEOUT))["msg_type"] != "execute_reply":
        pass
    return message["content"]


def run_all(cells, typed=None, interrupt=False):
    """With `typed`, the first cell must prompt. That holds it until all the others have been sent."""
    for cell in cells:
        client.execute(cell, allow_stdin=True)
    if typed:
        client.get_stdin_msg(timeout=TIMEOUT)
        if interrupt:
            manager.interrupt_kernel()
        # Deno needs the status, which JupyterLab sends and `client.input` does not.
        client.stdin_channel.send(client.session.msg("input_reply", {"status": "ok", "value": typed}))
    replies = [next_reply() for _ in cells]
    return [reply.get("evalue") or reply["status"] for reply in replies]


def counts(cells):
    """The status and the count in each reply, where the first cell holds the others back."""
    for cell in cells:
        client.execute(cell, allow_stdin=True)
    client.get_stdin_msg(timeout=TIMEOUT)
    client.stdin_channel.send(client.session.msg("input_reply", {"status": "ok", "value": ""}))
    replies = [next_reply() for _ in cells]
    return [[reply["status"], reply.get("execution_count")] for reply in replies]


def shut_down():
    """What the heartbeat echoes, and how the kernel ends when it is asked to."""
    heart = manager.connect_hb()
    heart.setsockopt(zmq.RCVTIMEO, 1000 * TIMEOUT)
    heart.send(b"ping")
    echo = heart.recv().decode()
    client.shutdown()
    return [echo, manager.provisioner.process.wait(TIMEOUT)]


def carry_out(step):
    if "counts" in step:
        return counts(step["counts"])
    if "shutDown" in step:
        return shut_down()
    if "run" in step:
        return run(step["run"], step.get("interruptAt"))
    if "runAll" in step:
        return run_all(step["runAll"], step.get("typed"), step.get("interrupt"))
    if "complete" in step:
        return complete(step["complete"])
    if "inspect" in step:
        reply = client.inspect(step["inspect"], reply=True, timeout=TIMEOUT)
        return reply["content"]["data"].get("text/plain")
    return manager.interrupt_kernel()


try:
    print(json.dumps([carry_out(step) for step in json.load(sys.stdin)]))
finally:
    manager.shutdown_kernel(now=True)
