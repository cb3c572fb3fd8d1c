"""A pointer that the keyboard moves, so that whatever a mouse can do, keys can do too."""

from collections.abc import Sequence

from marki.panel.box import Point
from marki.panel.hotspots import Hotspot, hotspot_at

_STEPS = 20  # across a hotspot that can be dragged on: one for each of a retina's photocells
_SIDEWAYS = 3  # how much further away a hotspot counts for lying off to one side


class Pointer:
    """Goes from hotspot to hotspot, and in small steps within those that can be dragged on.

    `point` is None while it is put away. It acts on the `hotspots` that it was last given.
    """

    def __init__(self) -> None:
        self.point: Point | None = None
        self.hotspots: Sequence[Hotspot] = ()
        self._held: Hotspot | None = None

    def put_away(self) -> None:
        """Take the pointer off the screen."""
        self.point = self._held = None

    def go_to(self, name: str) -> None:
        """Go to the hotspot of this name, if there is one."""
        self._land([spot for spot in self._stops() if spot.name == name])

    def next(self, by: int) -> None:
        """Go this many hotspots on, in the order in which they were drawn."""
        stops = self._stops()
        under = hotspot_at(self.hotspots, self.point) if self.point else None
        if under in stops:
            self._land([stops[(stops.index(under) + by) % len(stops)]])
        else:
            self._land(stops)

    def move(self, dx: int, dy: int) -> None:
        """Go one step in a direction, or else to the nearest hotspot that lies that way."""
        self._held = None
        if self.point is None:
            self.next(0)
            return
        (x, y), under = self.point, hotspot_at(self.hotspots, self.point)
        if under and under.drag and self._step(under, dx, dy):
            return

        def ahead(spot: Hotspot) -> float:
            box = spot.box
            return min(
                (box.x - x) * dx + (box.y - y) * dy, (box.right - x) * dx + (box.bottom - y) * dy
            )

        def distance(spot: Hotspot) -> float:
            box = spot.box
            aside = max(box.y - y, y - box.bottom, 0) if dx else max(box.x - x, x - box.right, 0)
            return ahead(spot) + _SIDEWAYS * aside

        self._land(sorted((spot for spot in self._stops() if ahead(spot) > 0), key=distance))

    def drag(self, dx: int, dy: int) -> None:
        """Go one step with the button down. The first of a run of these presses it."""
        if self.point and not self._held:
            under = hotspot_at(self.hotspots, self.point)
            if under and under.drag:
                self._held = under
                under.press(self.point)
        if (held := self._held) and held.drag and self._step(held, dx, dy) and self.point:
            held.drag(self.point)

    def press(self) -> None:
        """Press what is under the pointer, or the first hotspot if it was put away."""
        self._held = None
        if self.point is None:
            self.next(0)
        if self.point and (under := hotspot_at(self.hotspots, self.point)):
            under.press(self.point)

    def _stops(self) -> list[Hotspot]:
        """The hotspots that have a name, and that no other covers."""
        spots = self.hotspots
        return [spot for spot in spots if spot.name and hotspot_at(spots, spot.box.centre) is spot]

    def _land(self, spots: Sequence[Hotspot]) -> None:
        if spots:
            self.point, self._held = spots[0].box.centre, None

    def _step(self, spot: Hotspot, dx: int, dy: int) -> bool:
        """Returns False, and stays, if the step would leave the hotspot."""
        assert self.point
        step = max(spot.box.w, spot.box.h) / _STEPS
        point = self.point[0] + dx * step, self.point[1] + dy * step
        if spot.box.holds(point):
            self.point = point
        return self.point == point
