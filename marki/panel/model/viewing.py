"""Which view is on show, and how the operator has set it."""

from functools import lru_cache

from marki.charts import catalogue
from marki.charts.moment import AxisChoice
from marki.scenario.problem import Problem

_TURN, _STEEPEST = 15, 80  # degrees


@lru_cache(2)  # it is asked in every frame
def offered(problem: Problem) -> list[str]:
    """The views that suit a machine, with the one to begin with first."""
    return catalogue.offered(problem)


class Viewing:
    """The operator's choice of view. It outlasts a machine, and holds wherever it suits."""

    def __init__(self) -> None:
        self.begin_with(None, alone=False)

    def begin_with(self, view: str | None, *, alone: bool) -> None:
        """Forget every choice, and show a view, or with None the first that suits."""
        self.wanted = view
        self.alone = alone  # the view fills the window
        self.page = 0  # the first chart on show, where a view has no room for all of its own
        self.axis_choice = AxisChoice()

    def current(self, problem: Problem) -> str:
        """The view on show: the one wanted, or else the first that suits."""
        views = offered(problem)
        if self.wanted in views:
            return self.wanted
        # Cards have no boundary to plot, and the learning curve leaves the cabinet its room.
        return "error" if problem.takes_drawings and "error" in views else views[0]

    def choose(self, view: str) -> None:
        """Show this view."""
        self.wanted, self.page = view, 0

    def choose_next(self, problem: Problem, by: int) -> None:
        """Go this many places along the views that suit. They wrap round."""
        views = offered(problem)
        self.choose(views[(views.index(self.current(problem)) + by) % len(views)])

    def switch_alone(self) -> None:
        """Have the view fill the window, or bring the machine back."""
        self.alone = not self.alone

    def next_page(self) -> None:
        """Bring on the view's next chart."""
        self.page += 1

    def next_across(self, by: int) -> None:
        """Put another column or knob on the level axis, and turn the box of three inputs."""
        self.axis_choice = self.axis_choice._replace(across=self.axis_choice.across + by)
        self.turn(by * _TURN, 0)

    def next_up(self, by: int) -> None:
        """Put another column or knob on the upright axis, and tilt the box of three inputs."""
        self.axis_choice = self.axis_choice._replace(up=self.axis_choice.up + by)
        self.turn(0, by * _TURN)

    def turn(self, round_by: float, down_by: float) -> None:
        """Walk round the box of three inputs, and look down on it more steeply, by some degrees."""
        pitch = min(max(self.axis_choice.pitch + down_by, -_STEEPEST), _STEEPEST)
        self.axis_choice = self.axis_choice._replace(
            yaw=(self.axis_choice.yaw + round_by) % 360, pitch=pitch
        )
