"""Writing many files at once, so that a refusal leaves every one as it was."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from marki.errors import InputError
from marki.files import check_output, create, replacing


def write_all(
    files: Mapping[Path, bytes],
    inputs: Sequence[Path],
    *,
    force: bool,
    own: Collection[Path] = (),
    remedy: str | None = None,
) -> None:
    """Write the files in their order, and make their folders. Nothing is written unless all may be.

    A file that is there and differs is replaced only with `force`, or if it is the command's `own`.
    Otherwise `InputError` is raised, ending with the `remedy`. The `inputs` are never written to.
    """
    changed = {}
    for path, data in files.items():
        lacking = [folder for folder in path.parents if not folder.exists()]
        outermost = lacking[-1] if lacking else path
        if not outermost.parent.is_dir():
            raise InputError(f"{outermost.parent} is a file, where a folder must go. Move it away.")
        check_output(outermost, inputs)
        if path.exists() and path.read_bytes() == data:
            continue
        if path.exists() and not (force or path in own):
            remedy = remedy or "Choose another folder with --output, or replace it with --force."
            raise InputError(f"{path} is already there, and differs. {remedy}")
        changed[path] = data
    for path, data in changed.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() or path.is_symlink():
            with replacing(path) as draft:
                draft.write_bytes(data)
        else:
            create(path, data)
