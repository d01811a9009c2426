"""Times one spaCy process at each batch size. It finds no named entities, since parselab does not."""
import json
import sys
import time
from pathlib import Path

import spacy
import torch

job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
torch.set_num_threads(job["threads"])
nlp = spacy.load(job["model"], exclude=["ner"])
list(nlp.pipe(job["texts"][:len(job["texts"]) // 20]))
# Sorted by length, so that spaCy too is spared most padding.
texts = sorted(job["texts"], key=len)
seconds = []
for size in job["sizes"]:
    started = time.perf_counter()
    list(nlp.pipe(texts, batch_size=size))
    seconds.append(time.perf_counter() - started)
print(json.dumps(seconds))
