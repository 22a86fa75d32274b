"""Writes a Granite model's reference file from Hugging Face's tokenizer and Transformers, at full precision.

    pip install torch transformers
    python granite.py ibm-granite/granite-embedding-small-english-r2 > granite-english.json
    python granite.py ibm-granite/granite-embedding-97m-multilingual-r2 > granite-multilingual.json

It takes the texts of reference.json, and adds some for the ways in which byte-pair encoding differs.
"""

import json
import pathlib
import sys

import torch
from transformers import AutoModel, AutoTokenizer

shared = json.loads((pathlib.Path(__file__).parent / "reference.json").read_text())
texts = [case["text"] for case in shared if "[CLS]" not in case["text"]]
embedded = [case["text"] for case in shared if "fp32" in case]

# Over 65 tokens, so that the layers which attend only to nearby tokens differ from the others.
embedded.append(embedded[-1] + " " + embedded[1] + " Die Datenbank wird jede Nacht gesichert. " + embedded[2])
texts += [
    embedded[-1],
    "def f(x):\n    if x:\r\n\t\treturn  1234567 \n\n" + " " * 53 + "end   ",
    "I'LL say it's THEY'RE 'twas o'clock a/b//c\n/d ...\n",
    "wide\u3000\u3000spaces \u00a0 and\u2028\u2028lines",
    "[CLS] literal [SEP] <|startoftext|> markers <|return|> <|endoftext|>",
]

tokenizer = AutoTokenizer.from_pretrained(sys.argv[1], split_special_tokens=True)  # text cannot spell a control token
model = AutoModel.from_pretrained(sys.argv[1], dtype=torch.float32)


def case(text):
    ids = tokenizer(text)["input_ids"]
    result = {"text": text, "ids": ids[1:-1]}
    if text in embedded:
        with torch.no_grad():
            first = model(torch.tensor([ids])).last_hidden_state[0, 0]
        result["fp32"] = [round(x, 4) for x in (first / first.norm()).tolist()]
    return json.dumps(result, separators=(",", ":"))


print("[\n" + ",\n".join(map(case, texts)) + "\n]")
