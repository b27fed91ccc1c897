"""Comparing two engines by the time that each needs to reach the same F1."""

import math
from itertools import pairwise
from statistics import geometric_mean

# Of the peer's best F1. A curve's top is so flat that noise would choose the point there.
SHARES = (0.8, 0.85, 0.9, 0.95)


def seconds_to_reach(points, f1):
    """`points` are pairs of seconds and F1. Between two that no other beats, the time's logarithm is interpolated."""
    frontier = []
    for point in sorted(points):
        if not frontier or point[1] > frontier[-1][1]:
            frontier.append(point)
    if f1 <= frontier[0][1]:
        return frontier[0][0]
    for (sooner, lower), (later, higher) in pairwise(frontier):
        if f1 <= higher:
            return sooner * (later / sooner) ** ((f1 - lower) / (higher - lower))
    return math.inf


def compare_curves(ours, peer):
    """The ratio of the times at each share, and its geometric mean. That is 0 if we never reach one."""
    best = max(f1 for _, f1 in peer)
    ratios = {share: seconds_to_reach(peer, share * best) / seconds_to_reach(ours, share * best) for share in SHARES}
    return geometric_mean(ratios.values()) if all(ratios.values()) else 0, ratios
