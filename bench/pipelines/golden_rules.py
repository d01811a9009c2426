"""Prints the Golden Rules for English sentence boundaries, which come with pySBD, and its answers."""
import json

import pysbd
from benchmarks.english_golden_rules import GOLDEN_EN_RULES

segmenter = pysbd.Segmenter(language="en", clean=False)
print(json.dumps([
    {"text": text, "sentences": sentences, "pysbd": [one.strip() for one in segmenter.segment(text)]}
    for text, sentences in GOLDEN_EN_RULES
]))
