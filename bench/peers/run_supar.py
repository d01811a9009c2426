"""Trains SuPar's biaffine parser for a set time, or times it. A batch setting is its `batch_size`."""
import json
import os
import time

import torch
from supar import BiaffineDependencyParser
from supar.utils import Dataset
from supar.utils.transform import Batch

from common import device, job, report, timed

WEIGHTS = os.path.join(job["folder"], "supar.pt")

# SuPar's own defaults, but for the BiLSTM's width.
parser = BiaffineDependencyParser.build(
    os.path.join(job["folder"], "unused"), build=True, train=job["train"], embed=None,
    encoder="lstm", feat=["char"], n_lstm_hidden=200,
)
model = parser.model.to(device)
optimiser = torch.optim.Adam(model.parameters(), 2e-3, (0.9, 0.9), 1e-12, fused=True)
decay = torch.optim.lr_scheduler.ExponentialLR(optimiser, 0.75 ** (1 / 5000))


def step(batch):
    words, _, *features, heads, labels = batch
    mask = words.ne(parser.args.pad_index)
    mask[:, 0] = False
    model.train()
    optimiser.zero_grad()
    model.loss(*model(words, features), heads, labels, mask).backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
    optimiser.step()
    decay.step()


def parse(sentences, batch_size=1000):
    return parser.predict(sentences, batch_size=batch_size, buckets=16, tree=True, verbose=False)


def race(seconds):
    """Prints the dev set's parses after each of the last epochs; the harness takes the best."""
    loader = Dataset(parser.transform, job["train"]).build(1000, 32, True).loader
    spent, parses = 0, []
    while spent < seconds:
        parser.transform.train()
        started = time.perf_counter()
        for batch in loader:
            step(batch)
            if spent + time.perf_counter() - started >= seconds:
                break
        spent += time.perf_counter() - started
        if spent > 0.7 * seconds:
            parses.append([
                [{"head": int(head), "label": label} for head, label in zip(s.values[6], s.values[7])]
                for s in parse(job["sentences"]).sentences
            ])
    torch.save(model.state_dict(), WEIGHTS)
    print(json.dumps({"parses": parses, "parameters": sum(p.numel() for p in model.parameters())}))


def train_seconds(_):
    parser.transform.train()
    data = Dataset(parser.transform, job["train"]).build(1000)
    batches = [list(Batch([data[i] for i in batch])) for batch in job["batches"]]
    timed(step, batches[:job["warmUp"]])
    return timed(step, batches[job["warmUp"]:])


def parse_seconds(batch_size):
    # SuPar skips its tree decoder where the greedy heads form a tree, so it needs trained weights.
    model.load_state_dict(torch.load(WEIGHTS, weights_only=True))
    parse(job["firstSentences"])
    return timed(lambda sentences: parse(sentences, batch_size), [job["sentences"]])


if "raceSeconds" in job:
    race(job["raceSeconds"])
else:
    report(train_seconds, parse_seconds)
