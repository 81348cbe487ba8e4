"""What is unclear in a file, gathered so that one command line can settle it all."""

from collections.abc import Mapping, Sequence

from gradkit.errors import UnusableInput

MOST_SHOWN = 20
Flags = Sequence[tuple[str, str]]  # that settle a doubt in the likeliest way


class Ambiguous(UnusableInput):
    def __init__(self, file: str, doubts: Mapping[str, Flags]) -> None:
        lines = [f"{file}, {doubt}" for doubt in doubts][:MOST_SHOWN]
        more = [f"… and {len(doubts) - MOST_SHOWN} more."] if len(doubts) > MOST_SHOWN else []
        super().__init__("\n".join(lines + more))
        self.flags = [*dict.fromkeys(flag for flags in doubts.values() for flag in flags)]
