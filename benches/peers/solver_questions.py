"""The programs of benches/questions, each as a careful user would put it to icepool."""

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, pairwise

import icepool
from icepool import Deck, Die, Order, d, d6, d10, d20, multiset_function
from icepool import MultisetExpression as Hand

State = tuple[int, ...]
ABILITY = d6.highest(4, 3)
JUMPS = dict(
    zip(
        [1, 4, 9, 21, 28, 36, 51, 71, 80, 16, 47, 49, 56, 62, 64, 87, 93, 95, 98],
        [38, 14, 31, 42, 84, 44, 67, 91, 100, 6, 26, 11, 53, 19, 60, 24, 73, 75, 78],
        strict=True,
    )
)


def by_faces(start: State, order: Order, step: Callable[..., State], *pools: Hand) -> Die:
    """`step` takes the state, a face, and how many dice of each pool show it."""

    class Walk(icepool.MultisetEvaluator):
        def initial_state(self, given: Order, *_: object) -> State:
            if given != order:
                raise icepool.UnsupportedOrder
            return start

        def next_state(self, state: State, _: Order, face: int, *counts: int) -> State:
            return step(state, face, *counts)

    return Walk().evaluate(*pools)


def successes(n: int = 14) -> Fraction:
    return d10.pool(n).keep_outcomes([8, 9, 10]).size().mean()


def highest(n: int = 8) -> Fraction:
    return d20.pool(n).highest(1).sum().mean()


def infinity(na: int = 5, nb: int = 5) -> Fraction:
    def step(state: State, face: int, a: int, b: int) -> State:
        wins, is_blocked = state
        if face == 10 and b > 0:
            return 0, 1
        is_blocked |= face <= 10 and b > 0
        return wins | (face <= 12 and a > 0 and not is_blocked), is_blocked

    ends = by_faces((0, 0), Order.Descending, step, d20.pool(na), d20.pool(nb))
    return ends.marginals[0].mean()


def neon(action: int = 11, danger: int = 11) -> Fraction:
    def step(state: State, face: int, ours: int, theirs: int) -> State:
        left = ours - theirs
        return state if left <= 0 else (5 + left if face == 6 else face,)

    ends = by_faces((0,), Order.Ascending, step, d6.pool(action), d6.pool(danger))
    return ends.marginals[0].mean()


def draft(rounds: int = 6) -> Fraction:
    picks = [int(place % 8 in (0, 7)) for place in range(4 * rounds)]
    return ABILITY.pool(picks[::-1]).sum().mean()


def dominates(n: int = 6) -> Fraction:
    def step(state: State, _: int, a: int, b: int) -> State:
        return (-1,) if state[0] < 0 else (max(state[0] + a - b, -1),)

    ends = by_faces((0,), Order.Descending, step, ABILITY.pool(n), ABILITY.pool(n))
    return ends.marginals[0].probability(0)


def birthday(n: int = 23) -> Fraction:
    return d(365).pool(n).largest_count().probability(">", 1)


def top_card(n: int = 52) -> Fraction:
    return Deck(range(1, n + 1)).deal(1).sum().probability("<=", 4)


def dealer() -> Fraction:
    def hit(total: int, has_ace: bool, cards: State) -> tuple[int, bool, State] | Die:
        if total >= 17 or has_ace and 7 <= total <= 11:
            return min(total, 22), has_ace, ()
        ways = {}
        for card, copies in enumerate(cards, 1):
            left = (*cards[: card - 1], copies - 1, *cards[card:])
            ways[total + card, has_ace or card == 1, left] = copies
        return Die(ways)

    start = Die([(6, False, (4, 4, 4, 4, 4, 3, 4, 4, 4, 16))])
    return start.map(hit, repeat=12, star=True).marginals[0].probability(22)


def paladin() -> Fraction:
    return (6 @ (3 @ d6)).mean()


def named(n: int = 100) -> Fraction:
    total = sum([d(100)] * n, Die([0]))
    wins = (total.probability("<", a) * total.probability(a) for a in total.outcomes())
    return sum(wins, Fraction(0))


def chutes() -> Fraction:
    """The two players' chain is too much for it, so it gets one player's, for 400 turns."""

    def move(square: int) -> Die:
        ends = [square if square + roll > 100 else square + roll for roll in range(1, 7)]
        return Die([JUMPS.get(end, end) for end in ends])

    moves = {square: move(square) for square in range(101)}
    turns = accumulate(range(400), lambda die, _: die.map(moves), initial=Die([0]))
    out = [1 - float(die.probability(100)) for die in turns]
    return Fraction(sum((early - late) * early for early, late in pairwise(out)))


def vampire() -> Fraction:
    die = d10.map(lambda face: 2 if face == 10 else int(face >= 6))

    def step(state: State, kind: int, plain: int, hunger: int) -> State:
        if kind < 2:
            return (state[0] + kind * (plain + hunger),)
        tens = plain + hunger
        return (int(state[0] + tens + 2 * (tens // 2) >= 8 and tens >= 2 and hunger > 0),)

    return by_faces((0,), Order.Ascending, step, die.pool(10), die.pool(5)).marginals[0].mean()


def cortex() -> Fraction:
    dice = {d(sides).map({1: 0}): n for sides, n in [(4, 2), (6, 3), (8, 3), (10, 2), (12, 2)]}
    return icepool.Pool(dice).highest(2).sum().mean()


def cthulhutech() -> Fraction:
    def step(state: State, face: int, shown: int) -> State:
        run, total = (state[1] + 1, state[2] + face) if shown else (0, 0)
        return max(state[0], face * shown, total if run >= 3 else 0), run, total

    return by_faces((0, 0, 0), Order.Ascending, step, d10.pool(10)).marginals[0].mean()


def technoir() -> Fraction:
    return d6.pool(10).drop_outcomes(d6.pool(4)).highest(1).sum().mean()


def ironsworn() -> Fraction:
    return (d6 + 2 > d10.highest(2)).probability(True)


def matching() -> Fraction:
    widths = d10.pool(15).all_counts()
    return widths.map(lambda two: (*two, 0)[1] >= 2 and two[0] >= 3, star=False).probability(True)


def subset() -> Fraction:
    return d(8).pool(20).issuperset([1, 2, 3, 3, 8]).probability(True)


def roll_and_keep() -> Fraction:
    """Four explosions make a success, so the depth changes nothing."""
    return d10.explode(depth=4).highest(10, 5).probability(">=", 45)


def attrition() -> Fraction:
    @multiset_function
    def losses(attack: Hand, defence: Hand) -> Die:
        return attack.sort_pair(">", defence).size()

    return losses(d6.pool(15), d6.pool(12)).mean()


def straight() -> Fraction:
    return Deck(range(1, 14), times=4).deal(13).largest_straight().mean()
