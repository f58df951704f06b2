"""What the two peers share: `PEER.py KIND FOLDER` prints the folder's records as a JSON array."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from multiprocessing import Pool
from pathlib import Path

Record = dict[str, str | list[str]]
Extractor = Callable[[bytes], Iterable[Record]]


def clean(text: str) -> str:
    return " ".join(text.split())


def render(extract: Extractor, path: Path) -> str:
    records = [
        {name: value for name, value in record.items() if value}
        for record in extract(path.read_bytes())
    ]
    return json.dumps(records, ensure_ascii=False)[1:-1]


def main(extractors: Mapping[str, Extractor]) -> None:
    job = partial(render, extractors[sys.argv[1]])
    paths = sorted(Path(sys.argv[2]).iterdir())
    cores = len(os.sched_getaffinity(0))
    if cores == 1:
        pieces = list(map(job, paths))
    else:
        with Pool(cores) as pool:
            pieces = pool.map(job, paths, chunksize=16)
    sys.stdout.buffer.write(f"[{','.join(filter(None, pieces))}]".encode())
