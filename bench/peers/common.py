"""What both peers' workers share. `../job.ts` describes the job that they read."""
import json
import sys
import time

import torch

with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
torch.set_num_threads(job["threads"])
torch.set_flush_denormal(True)
torch.manual_seed(1)
device = job["device"]
# As TensorFlow does unasked.
torch.backends.cuda.matmul.allow_tf32 = True


def timed(work, items):
    started = time.perf_counter()
    for item in items:
        work(item)
    if device == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - started


def report(train_seconds, parse_seconds):
    """Prints the seconds that each batch setting takes. Each function is given a setting."""
    settings = job["settings"]
    print(json.dumps({
        "train": [train_seconds(setting) for setting in settings["train"]],
        "parse": [parse_seconds(setting) for setting in settings["parse"]],
    }))
