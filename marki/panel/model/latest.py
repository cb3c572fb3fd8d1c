"""Keeping a result from frame to frame, for as long as what it was made from stays the same."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    """A cache of one value. Its key is only compared, so it may hold lists."""

    def __init__(self) -> None:
        self._kept: tuple[object, T] | None = None

    def get(self, key: object, make: Callable[[], T]) -> T:
        """The value kept for an equal key, or else a new one from `make`."""
        if self._kept is None or self._kept[0] != key:
            self._kept = key, make()
        return self._kept[1]
