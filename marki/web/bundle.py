"""The files of `script/`, joined so that a page or a notebook can carry them as text."""

import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("script")
_IMPORT = re.compile(r'^import .* from "\./(\w+)\.js";\n', re.MULTILINE)


def script(entry: str) -> str:
    """One JavaScript module, of an entry such as "page" and, before it, all that it imports."""
    texts: dict[str, str] = {}

    def add(name: str) -> None:
        text = (_FOLDER / f"{name}.js").read_text("utf-8")
        for imported in _IMPORT.findall(text):
            add(imported)
        texts[name] = _IMPORT.sub("", text)

    add(entry)
    return "\n".join(texts.values())


def style(*names: str) -> str:
    """One style sheet."""
    return "\n".join((_FOLDER / f"{name}.css").read_text("utf-8") for name in names)
