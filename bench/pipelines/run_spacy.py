"""Times one spaCy process on paragraphs. It finds no named entities, since parselab does not."""
import json
import sys
import time
from pathlib import Path

import spacy
import torch

job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
torch.set_num_threads(job["threads"])
nlp = spacy.load(job["model"], exclude=["ner"])
texts = job["texts"]
list(nlp.pipe(texts[:len(texts) // 20]))
started = time.perf_counter()
list(nlp.pipe(texts))
print(json.dumps({"seconds": time.perf_counter() - started}))
