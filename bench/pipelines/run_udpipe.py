"""Trains UDPipe 1 with its defaults, and prints its CoNLL-U for raw text and for gold tokens."""
import json
import sys
import tempfile
import time
from pathlib import Path

from ufal import udpipe

job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
error = udpipe.ProcessingError()


def checked(result):
    if error.occurred():
        raise SystemExit(error.message)
    return result


def sentences(conllu):
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(conllu)
    found = udpipe.Sentences()
    sentence = udpipe.Sentence()
    while checked(reader.nextSentence(sentence, error)):
        found.append(sentence)
        sentence = udpipe.Sentence()
    return found


default = udpipe.Trainer.DEFAULT
train, dev = sentences(job["train"]), sentences(job["dev"])
started = time.process_time()
weights = checked(udpipe.Trainer.train("morphodita_parsito", train, dev, default, default, default, error))
seconds = time.process_time() - started
with tempfile.NamedTemporaryFile() as file:
    Path(file.name).write_bytes(weights)
    model = udpipe.Model.load(file.name)


def parsed(text, form):
    pipeline = udpipe.Pipeline(model, form, default, default, "conllu")
    return checked(pipeline.process(text, error))


print(json.dumps({
    "seconds": seconds,
    "fromText": parsed(job["text"], "tokenize"),
    "fromTokens": parsed(job["tokens"], "conllu"),
}))
