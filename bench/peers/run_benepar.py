"""Times benepar, over characters or BERT. A batch setting is its budget of padded tokens."""
import nltk
import torch
from benepar import char_lstm, decode_chart, nkutil, parse_chart

from common import device, job, report, timed


class Example:
    def __init__(self, words, tree=None):
        self.words, self.tree, self.space_after = words, tree, [True] * len(words)

    def pos(self):
        return self.tree.pos() if self.tree else [(word, "X") for word in self.words]


with open(job["train"], encoding="utf-8") as file:
    trees = [nltk.Tree.fromstring(line) for line in file]
tags = sorted({tag for tree in trees for _, tag in tree.pos()})
spec = job["spec"]
encoder, source = spec["parser"]["encoder"], spec["words"][0]
bert = source.get("hub")
parser = parse_chart.ChartParser(
    tag_vocab={tag: i for i, tag in enumerate(tags)},
    label_vocab=decode_chart.ChartDecoder.build_vocab(trees),
    char_vocab=char_lstm.RetokenizerForCharLSTM.build_vocab([tree.leaves() for tree in trees]),
    hparams=nkutil.HParams(
        use_chars_lstm=not bert, use_pretrained=bool(bert), pretrained_model=bert,
        d_char_emb=source.get("embedding"), char_lstm_input_dropout=source.get("dropout"),
        use_encoder=True, predict_tags=True,
        d_model=encoder["width"], num_layers=encoder["layers"], num_heads=encoder["heads"],
        d_kv=encoder["headWidth"], d_ff=encoder["feedForward"], encoder_max_len=1002,
        morpho_emb_dropout=encoder["contentDropout"], relu_dropout=encoder["reluDropout"],
        attention_dropout=encoder["attentionDropout"], residual_dropout=encoder["residualDropout"],
        d_label_hidden=spec["parser"]["labelHidden"], d_tag_hidden=spec["parser"]["labelHidden"],
        tag_loss_scale=float(spec["parser"]["tagWeight"]),
        force_root_constituent=decode_chart.ChartDecoder.infer_force_root_constituent(trees),
    ),
)
parser.to(device).train()
optimiser = torch.optim.Adam(parser.parameters(), 1e-5, (0.9, 0.98), 1e-9, fused=True)


def step(parts):
    optimiser.zero_grad()
    for _, part in parts:
        parser.compute_loss(part).backward()
    optimiser.step()


def train_seconds(budget):
    # Turning words and trees into tensors is left out of benepar's time, and counted in ours.
    batches = [
        parser.encode_and_collate_subbatches([Example(trees[i].leaves(), trees[i]) for i in batch], budget)
        for batch in job["batches"]
    ]
    timed(step, batches[:job["warmUp"]])
    return timed(step, batches[job["warmUp"]:])


def parse_seconds(budget):
    def parse(sentences):
        parser.parse([Example(words) for words in sentences], subbatch_max_tokens=budget)

    parse(job["firstSentences"])
    return timed(parse, [job["sentences"]])


report(train_seconds, parse_seconds)
