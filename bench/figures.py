"""Taking turns, and showing what came of it."""

import random
import statistics


class Series(list):
    """One figure for each round. Arithmetic pairs up the figures of the same round."""

    def __sub__(self, other):
        return Series(a - b for a, b in zip(self, other, strict=True))

    def __truediv__(self, other):
        divisors = other if isinstance(other, Series) else [other] * len(self)
        return Series(a / b for a, b in zip(self, divisors, strict=True))

    @property
    def median(self):
        return statistics.median(self)

    @property
    def spread(self):
        """Half the interquartile range."""
        low, _, high = statistics.quantiles(self, n=4, method="inclusive")
        return (high - low) / 2

    def __format__(self, precision):
        return f"{self.median:{precision}} ±{self.spread:{precision}}"


def take_turns(contenders, rounds):
    """Call each once to warm up, and then once a round, in an order that keeps changing."""
    for measure in contenders.values():
        measure()
    series = {name: Series() for name in contenders}
    for _ in range(rounds):
        for name in random.sample(list(contenders), len(contenders)):
            series[name].append(contenders[name]())
    return series


def print_table(title, headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    print(f"\n## {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def print_targets(title, targets):
    """Each target is a description, a figure and its upper limit."""
    rows = [
        [what, f"{figure:.3g}", f"{limit:g}", "met" if figure <= limit else "**missed**"]
        for what, figure, limit in targets
    ]
    print_table(f"Targets: {title}", ["Ratio", "Measured", "At most", ""], rows)
