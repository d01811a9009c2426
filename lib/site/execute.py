"""Executes a notebook in its own folder, and stores the result elsewhere.

    python execute.py NOTEBOOK RESULT

A cell's error is told in the kernel's words, where nbconvert would show its own traceback.
"""
import os
import sys

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError


class Client(NotebookClient):
    def output(self, outs, msg, display_id, cell_index):
        """Standard error is for whoever runs the notebook, and not for its readers."""
        if msg["content"].get("name") != "stderr":
            return super().output(outs, msg, display_id, cell_index)
        sys.stderr.write(msg["content"]["text"])
        return None


path, result = sys.argv[1:]
try:
    with open(path, encoding="utf-8-sig") as file:
        notebook = nbformat.read(file, as_version=4)
except (ValueError, AttributeError, nbformat.ValidationError) as error:
    sys.exit(f"{path}: not a notebook that Jupyter opens: {str(error).splitlines()[0]}")

started = []
client = Client(
    notebook,
    kernel_name="deno",
    record_timing=False,
    coalesce_streams=True,
    resources={"metadata": {"path": os.path.dirname(path)}},
    on_cell_start=lambda cell, cell_index: started.append(cell_index + 1),
)
try:
    client.execute()
except CellExecutionError as error:
    sys.exit(f"{path}: cell {started[-1]}: {error.ename}: {error.evalue}")
except DeadKernelError:
    sys.exit(f"{path}: cell {started[-1]}: the kernel died")
nbformat.write(notebook, result)
