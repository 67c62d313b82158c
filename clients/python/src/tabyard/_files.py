"""What can be uploaded."""

import os
from pathlib import Path
from typing import IO, TypeAlias

File: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes]


def name_and_content(file: File, name: str | None) -> tuple[str, bytes]:
    if isinstance(file, str | os.PathLike):
        return name or Path(file).name, Path(file).read_bytes()
    if isinstance(file, bytes):
        return name or "file", file
    own_name = getattr(file, "name", None)
    return name or (Path(own_name).name if isinstance(own_name, str) else "file"), file.read()
