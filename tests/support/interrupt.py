"""Drives the notebook kernel as JupyterLab does, and presses Interrupt during training."""
import json

from jupyter_client.manager import start_new_kernel

manager, client = start_new_kernel(kernel_name="deno")


def execute(code):
    seen = {"error": None, "liveCurve": False, "resumed": False, "text": ""}

    def watch(message):
        content = message["content"]
        if message["msg_type"] == "error":
            seen["error"] = content["ename"]
        seen["text"] += content.get("text", "")
        if "image/png" in content.get("data", {}) and not seen["liveCurve"]:
            seen["liveCurve"] = True
            manager.interrupt_kernel()

    client.execute_interactive(code, output_hook=watch, timeout=120)
    seen["resumed"] = "Resuming" in seen["text"]
    return seen


try:
    execute('import { train } from "../lib/mod.ts"; const kept = 42;')
    cell = 'await train("constituency", { corpus: "sample", scale: "smoke", steps: 999999, set: { "training.schedule.checks": 99999 } });'
    first, second = execute(cell), execute(cell)
    del first["text"], second["text"]
    manager.interrupt_kernel()  # While idle, too.
    print(json.dumps({"first": first, "second": second, "kept": execute("console.log(`${kept}`)")["text"].strip()}))
finally:
    manager.shutdown_kernel(now=True)
