"""Times ONNX Runtime on batches of subwords, all of one length."""
import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime

job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = job["threads"]
session = onnxruntime.InferenceSession(job["file"], options)
ids = np.array(job["ids"], dtype=np.int64)
inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}


def seconds_for(batches):
    started = time.perf_counter()
    for _ in range(batches):
        session.run(None, inputs)
    return time.perf_counter() - started


seconds_for(job["warmUp"])
print(json.dumps({"seconds": seconds_for(job["batches"])}))
