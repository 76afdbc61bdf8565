"""Decides what each gate of a calibration runs. A gate depends only on its kind and number."""

import dataclasses
import random

from calibration.cases import NUMPY_SELECTIONS, SELECTIONS, Selection

CASES_IN_A_GATE = 3
# Slowed gates take these percentages in turn. The small ones are in doubt, so they get most cases.
SLOWDOWNS = ((2, 3, 3), (2, 3, 5), (2, 3, 10))
NUMPY_SLOWDOWNS = ((3, 5, 5), (2, 5, 5), (5, 5, 10))


@dataclasses.dataclass(frozen=True)
class Job:
    """One gate. Jobs 2n and 2n + 1 have the same cases and builds, and the second has the noise."""

    identical: bool
    index: int
    python: bool = False

    @property
    def beside_neighbour(self) -> bool:
        return self.index % 2 == 1

    @property
    def name(self) -> str:
        kind = "identical" if self.identical else "slowed"
        return f"{kind}-{self.index:04}-{'neighbour' if self.beside_neighbour else 'quiet'}"

    @property
    def seed(self) -> int:
        return 2 * self.index + self.identical

    @property
    def selection(self) -> Selection:
        selections = NUMPY_SELECTIONS if self.python else SELECTIONS
        return selections[self.index // 2 % len(selections)]

    def slowdowns(self) -> dict[str, int]:
        """Returns the gate's variants, each with the percentage by which it is slowed."""
        variants = self._random("variants").sample(self.selection.variants, CASES_IN_A_GATE)
        if self.identical:
            return dict.fromkeys(variants, 0)
        slowdowns = NUMPY_SLOWDOWNS if self.python else SLOWDOWNS
        return dict(zip(variants, slowdowns[self.index // 2 % len(slowdowns)], strict=True))

    def sides(self, builds: int) -> tuple[int, int]:
        """Returns the numbers of the base build and of the candidate build."""
        base, candidate = self._random("sides").sample(range(builds), 2)
        return base, candidate

    def _random(self, purpose: str) -> random.Random:
        return random.Random(f"{purpose} {self.identical} {self.index // 2}")


def schedule(identical: int, slowed: int, python: bool = False) -> list[Job]:
    """Both kinds advance together, so that stopping early leaves some of each."""
    totals = {True: identical, False: slowed}
    jobs = [Job(kind, index, python) for kind, total in totals.items() for index in range(total)]
    return sorted(jobs, key=lambda job: job.index / totals[job.identical])
