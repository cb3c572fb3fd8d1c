"""Damaged scenarios, tables and saved machines either run or get an `InputError`.

MARKI_FUZZ sets the number of inputs for each reader.
"""

import os
import random
import re
from dataclasses import fields
from pathlib import Path

import pytest

import marki
from marki.report import data
from marki.scenario.catalogue import FOLDER
from marki.scenario.settings import TABLES

NOTES = ["words", "yes_no", "percentages", "layout"]
INPUTS = int(os.environ.get("MARKI_FUZZ", 300))
VALUES = [
    *(
        "0",
        "1",
        "-1",
        "2",
        "3",
        "0.5",
        "1e49",
        "1e-49",
        "1e400",
        "nan",
        "inf",
        "99999999999999999999",
    ),
    *(
        "true",
        "false",
        "null",
        '""',
        '"1/0"',
        '"1/3"',
        '"?"',
        '"random"',
        '"binary"',
        '"oja"',
        '"gamma"',
    ),
    *(
        '"voted"',
        '"shuffle"',
        '"margin"',
        '"letters"',
        '"#.\\n.#"',
        '"\\u0000"',
        "1979-05-27",
        "−",
        "",
    ),
    *(
        "[]",
        "[[]]",
        "[1]",
        "[[1], [2]]",
        '["a", "b"]',
        "[1, [2]]",
        "{}",
        "{a = 1}",
        '{"a": 1}',
        "[{}]",
    ),
]
TOKEN = re.compile(r'"[^"\n]*"|[\w.+-]+|\[[^\[\]\n]*\]')
TABLE = "id;Länge;flag;kind\n1;1,5;yes;cat\n2;2,5;no;dog\n3;−0,5;yes;emu\n4;3;no;?\n"
SEEDS = {
    ".toml": [
        p.read_text("utf-8")
        for p in sorted(FOLDER.glob("*.toml"))
        if "count" not in p.read_text("utf-8")
    ],
    ".json": [p.read_text("utf-8") for p in sorted((Path(__file__).parent / "saved").iterdir())],
    ".csv": [
        TABLE,
        TABLE.replace(",", ".").replace(";", ","),
        TABLE.replace(";", " | "),
        TABLE.replace(";", "  "),
        'cost,rate,t\n"$1,200.50",28%,a\n($3),7.5 %,b\n $-  ,0,b\n$12,3%,a\n',
        "a b t\n1 0.5 3 no\n2 1.5 2 yes\n3 2.5 7 yes\n",
        "sky,n,t\n" + "sun,1.5,a\nrain,?,b\nfog,3,b\n" * 18,
    ],
    ".arff": [
        "@relation r\n@attribute x real\n@attribute 't t' {a,b}\n@data\n1,a\n{0 2,1 b}\n",
        '% note\n@RELATION "r"\n@ATTRIBUTE name string\n@ATTRIBUTE day date "yyyy-MM-dd"\n'
        "@ATTRIBUTE sky {sun, 'hard rain'}\n@ATTRIBUTE n real\n@ATTRIBUTE class {yes,no}\n@DATA\n"
        "'it\\'s',2001-02-03,sun,3,yes % why\nb,2001-02-04,'hard rain',5,no\nc,?,sun,1,?\n",
    ],
    ".libsvm": [
        "+1 1:0.5 3:-2\n-1 2:1 # a note\n-1 1:1e-3\n",
        "1 qid:3 0:1 4:2\n2 qid:3 1:.5\n3 qid:4 2:7 3:1\n2\n",
    ],
}


def damaged(text, suffix, rng):
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        choice, at, tokens = rng.random(), rng.randrange(len(text) + 1), list(TOKEN.finditer(text))
        numbers = [token for token in tokens if token[0].isdigit()]
        if numbers and rng.random() < 0.25:  # a slight change gets past the reader, to the engines
            token = rng.choice(numbers)
            text = text[: token.start()] + str(rng.randrange(9)) + text[token.end() :]
        elif choice < (0.85 if suffix == ".json" else 0.5) and tokens:
            token = rng.choice(
                [t for t in tokens if not text[t.end() :].startswith((" =", ":"))] or tokens
            )
            text = text[: token.start()] + rng.choice(VALUES) + text[token.end() :]
        elif choice < 0.85 and suffix == ".toml":
            table = rng.choice(list(TABLES))
            keys = [field.name for field in fields(TABLES[table]) if field.name != "notes"]
            key = rng.choice(keys + NOTES if table in ("records", "test") else keys)
            line = f"[{table}]\n{key} = {rng.choice(VALUES)}\n"
            text = text.replace(f"[{table}]\n", line) if f"[{table}]\n" in text else text + line
        elif choice < 0.92:
            lines = text.split("\n")
            lines.insert(
                rng.randrange(len(lines)), rng.choice(["", lines.pop(rng.randrange(len(lines)))])
            )
            text = "\n".join(lines)
        else:
            text = text[:at] + rng.choice('\x00\n",;[]{}#é') + text[at + rng.choice([0, 1, 9]) :]
    return text


@pytest.mark.parametrize("suffix", SEEDS)
def test_no_damage_escapes_as_another_error(tmp_path, suffix):
    rng, path, ran = random.Random(suffix), tmp_path / f"damaged{suffix}", 0
    for _ in range(INPUTS):
        path.write_text(damaged(rng.choice(SEEDS[suffix]), suffix, rng), "utf-8")
        try:
            result = marki.run(path, steps=6, engine=rng.choice(["machine", "machine", "numeric"]))
            _ = str(result), *data.as_json(result, steps=True)
            result.save(tmp_path / "saved.json")
        except marki.InputError:
            continue
        ran += 1
        assert marki.load(tmp_path / "saved.json").weights == result.weights
    assert INPUTS / 20 < ran < INPUTS
