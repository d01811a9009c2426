"""Runs each argument as a cell of the kernel called deno, and prints what the cells print."""
import sys

from jupyter_client.manager import start_new_kernel

manager, client = start_new_kernel(kernel_name="deno")
try:
    for cell in sys.argv[1:]:
        client.execute_interactive(cell, timeout=300)
finally:
    manager.shutdown_kernel(now=True)
