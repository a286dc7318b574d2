"""Whole games of `mighty` and `taiwan`, with values worked out on paper from each game's description."""

from functools import cache

import pytest

from adapters import adapter_for, misnamed
from helpers import run
from yoromeki import api


@cache
def adapter_of(name, *use, **settings):
    return api.load(name, use, settings).adapter()


class Table:
    """A deal, and the moves so far. Each method gives a new one."""

    def __init__(self, adapter, hands, kitty, moves=()):
        self.adapter, self.hands, self.kitty, self.moves = adapter, hands, kitty, list(moves)

    def then(self, *moves):
        return Table(self.adapter, self.hands, self.kitty, [*self.moves, *moves])

    def play(self, *tricks):
        """`JK:H` names hearts, and `C3!joker_call` declares. Each card is played by whoever has it."""
        holders = {card: seat for seat, hand in enumerate(self.hands) for card in hand.split()}
        napoleon = next(move["seat"] for move in self.moves if "discard" in move)
        moves = []
        for word in " ".join(tricks).split():
            word, _, declared = word.partition("!")
            card, _, suit = word.partition(":")
            more = ({"named_suit": suit} if suit else {}) | ({"declare": declared} if declared else {})
            moves.append({"seat": holders.get(card, napoleon), "play": card, **more})
        return self.then(*moves)

    @property
    def record(self):
        return {
            "hands": [one.split() for one in self.hands],
            "kitty": self.kitty.split(),
            "moves": self.moves,
        }

    def reply(self, **more):
        reply = self.adapter.answer({"ask": "game", "game": self.record, **more})
        assert "error" not in reply and reply.get("illegal") in (None, len(self.moves) - 1), reply
        return reply

    @property
    def is_legal(self):
        return "illegal" not in self.reply()

    def view(self, seat):
        return self.reply(viewer=seat)["view"]


def bid(seat, count, trump):
    return {"seat": seat, "bid": count, "trump": trump}


def passes(*seats):
    return [{"seat": seat, "pass": True} for seat in seats]


def say(name, value=None, seat=0):
    return {"seat": seat, "say": name, "value": value}


def contract(count, trump):
    return {"bid": count, "trump": trump}


def discard(cards):
    return {"seat": 0, "discard": cards.split()}


def call(card):
    return {"seat": 0, "call": card}


def result(outcome, points, *scores):
    return {"outcome": outcome, "points": points, "scores": list(scores)}


# ---------------------------------------------------------------- Mighty

MIGHTY_HANDS = [
    "HA HK HQ HJ H10 H9 H8 C3 DA D2",
    "SA SK SQ S2 S3 H2 D3 D4 C2 C4",
    "JK SJ S4 S5 H3 D5 D6 C5 C6 C7",
    "S10 S6 S7 H4 DK DQ D7 CA C8 C9",
    "S8 S9 H5 H6 DJ D10 D8 CK CQ CJ",
]
# Hearts are trump, and ♣10 is discarded. After each trick stand its taker and its point cards.
MIGHTY_TRICKS = [
    "D2 D3 D5 DK D10",  # seat 3, 2
    "S10 S8 H8 S2 S4",  # seat 0, 1
    "C3!joker_call C2 JK CA CJ",  # seat 3, 2
    "S6 S9 DA SA SJ",  # seat 1, 3
    "C4 C5 C8 CQ H9",  # seat 0, 1
    "HA H2 H3 H4 H5",  # seat 0, 1
    "HK SK S5 DQ H6",  # seat 0, 3
    "HQ SQ D6 D7 DJ",  # seat 0, 3
    "HJ S3 C6 C9 CK",  # seat 0, 2
    "H10 D4 C7 S7 D8",  # seat 0, 1
]
NO_CLAIMS = [say("misdeal", False, seat) for seat in range(5)]
FRIENDS = ("no_friend", "first_trick_friend", "named_friend")


def mighty(*use, **settings):
    return Table(adapter_of("mighty", *use, **settings), MIGHTY_HANDS, "C10 D9 H7")


def exchanged(count=14, trump="H", table=None):
    auction = [bid(0, count, trump), *passes(1, 2, 3, 4)]
    return (table or mighty()).then(*NO_CLAIMS, *auction, discard("C10 D9 H7"))


def befriended(table, way, value=True):
    """The ways before this one are declined."""
    declined = FRIENDS[: FRIENDS.index(way)] if way in FRIENDS else FRIENDS
    return table.then(*map(say, declined), call(value) if way == "call" else say(way, value))


def started(way="call", value="SA", count=14, table=None):
    return befriended(exchanged(count, table=table).then(say("amend")), way, value)


@pytest.mark.parametrize(
    ("count", "way", "value", "right"),
    [
        # Seat 0 has 13 with the discard, seat 1 has 3 and seat 3 has 4.
        (14, "call", "SA", result("napoleon", 16, 8, 4, -4, -4, -4)),
        (16, "call", "SA", result("napoleon", 16, 12, 6, -6, -6, -6)),
        (18, "call", "SA", result("allies", 16, -4, -2, 2, 2, 2)),
        (14, "first_trick_friend", True, result("napoleon", 17, 10, -5, -5, 5, -5)),
        (14, "named_friend", 2, result("allies", 13, -2, 1, -1, 1, 1)),
        (15, "named_friend", 0, result("allies", 13, -8, 2, 2, 2, 2)),
        (15, "call", "HA", result("allies", 13, -8, 2, 2, 2, 2)),
        (15, "call", "C10", result("allies", 13, -8, 2, 2, 2, 2)),
        (15, "no_friend", True, result("allies", 13, -16, 4, 4, 4, 4)),
    ],
)
def test_a_game_of_mighty_with_each_kind_of_friend(count, way, value, right):
    assert started(way, value, count).play(*MIGHTY_TRICKS).reply() == right


def test_a_raise_counts_in_the_stake():
    table = befriended(exchanged(13).then(say("amend", contract(15, "H"))), "call", "SA")
    assert table.play(*MIGHTY_TRICKS).reply() == result("napoleon", 16, 10, 5, -5, -5, -5)


def test_the_winner_of_the_last_trick_as_the_friend():
    table = started("last_trick_friend", True, 13, mighty("last_trick_friend"))
    assert not table.play(*MIGHTY_TRICKS[:9]).view(0)["adjutant_known"]
    assert table.play(*MIGHTY_TRICKS).reply() == result("napoleon", 13, 0, 0, 0, 0, 0)


@pytest.mark.parametrize(
    ("use", "count", "trump", "points", "stake"),
    [
        ((), 15, "D", 16, 5),
        ((), 16, "NT", 18, 16),
        ((), 17, "H", 20, 22),
        ((), 13, "S", 10, -3),
        ((), 13, "S", 9, -8),
        ((), 14, "NT", 9, -20),
        ((), 20, "NT", 20, 56),
        (("points_less_ten",), 13, "S", 13, 3),
        (("points_less_ten",), 15, "S", 13, -2),
        (("no_trump_counts_more",), 12, "NT", 13, 2),
    ],
)
def test_the_stake_of_mighty(use, count, trump, points, stake):
    request = {"ask": "score", **contract(count, trump), "points": points, "napoleon": 4, "adjutant": 0}
    scores = adapter_of("mighty", *use).answer(request)["scores"]
    assert scores == [stake, -stake, -stake, -stake, 2 * stake]


def test_a_poor_hand_may_be_thrown_in():
    claims = [mighty().then(*NO_CLAIMS[:seat], say("misdeal", True, seat)).reply() for seat in range(5)]
    # Seat 2's jack and joker are worth nothing together.
    assert claims == [{"illegal": 0}, {"illegal": 1}, {"outcome": "redeal"}, {"illegal": 3}, {"illegal": 4}]


def test_the_auction_of_mighty():
    table = mighty().then(*NO_CLAIMS)
    assert table.then(*passes(0, 1, 2, 3, 4)).reply() == {"outcome": "redeal"}
    table = table.then(*passes(0), bid(1, 13, "C"))
    answers = [table.then(bid(2, *one)).is_legal for one in ((13, "S"), (13, "NT"), (14, "C"), (21, "C"))]
    assert answers == [False, True, True, False]
    table = table.then(bid(2, 14, "C"), *passes(3, 4))
    assert not table.then(bid(0, 15, "C")).is_legal and table.then(bid(1, 15, "C")).is_legal


@pytest.mark.parametrize(
    ("cost", "standing", "least"),
    [
        (2, (14, "H"), {"H": 15, "S": 16, "NT": 15}),
        (2, (14, "NT"), {"H": 16, "S": 16, "NT": 15}),
        (2, (19, "H"), {"H": 20, "S": 20, "NT": 20}),
        (2, (20, "H"), {"H": None, "S": None, "NT": 20}),
        (2, (20, "NT"), {"H": None, "S": None, "NT": None}),
        (1, (14, "H"), {"H": 15, "S": 15, "NT": 15}),
        (0, (14, "H"), {"H": 15, "S": 14, "NT": 14}),
    ],
)
def test_the_price_of_a_change(cost, standing, least):
    table = exchanged(*standing, mighty(change_costs=cost))
    for trump, count in least.items():
        allowed = [one for one in range(12, 22) if table.then(say("amend", contract(one, trump))).is_legal]
        assert allowed == list(range(count or 21, 21)), trump


def test_twelve_no_trump_cannot_become_twelve_in_a_suit():
    table = exchanged(12, "NT", mighty("no_trump_counts_more", change_costs=0))
    assert [table.then(say("amend", contract(count, "H"))).is_legal for count in (12, 13)] == [False, True]


def test_a_named_friend_who_must_have_bid():
    auction = [bid(0, 13, "H"), bid(1, 14, "S"), *passes(2, 3, 4), bid(0, 15, "H"), *passes(1)]
    table = mighty("friend_must_have_bid").then(*NO_CLAIMS, *auction, discard("C10 D9 H7"), say("amend"))
    assert [befriended(table, "named_friend", seat).is_legal for seat in (1, 2)] == [True, False]


def test_what_may_be_played_in_mighty():
    table = started()
    assert not table.play("HA").is_legal
    assert table.play("C3").is_legal and not table.play("C3!joker_call").is_legal
    assert [table.play("D2", card).is_legal for card in ("D3", "SA", "SK")] == [True, True, False]
    table = table.play(*MIGHTY_TRICKS[:2])
    assert table.play("C3 C2 C5").is_legal and not table.play("C3!joker_call C2 C5").is_legal
    assert not table.play("DA!joker_call").is_legal


@pytest.mark.parametrize(
    ("trump", "trick", "cards", "named", "winner"),
    [
        ("H", 5, "D5 JK HA SA DK", None, "SA"),
        ("S", 5, "D5 JK SA DA DK", None, "DA"),
        ("H", 9, "D5 JK HA SK DK", None, "JK"),
        ("H", 10, "D5 JK C2 SK DK", None, "DK"),
        ("H", 1, "JK C2 D4 SK DK", "C", "C2"),
        ("NT", 1, "JK H2 D4 SK DK", "C", "JK"),
        ("H", 5, "D5 HJ HQ DJ DK", None, "HQ"),
    ],
)
def test_who_takes_a_trick_of_mighty(trump, trick, cards, named, winner):
    request = {"ask": "winner", "trump": trump, "trick": trick, "cards": cards.split(), "named_suit": named}
    assert adapter_of("mighty").answer(request) == {"winner": cards.split().index(winner)}


def test_who_knows_the_friend():
    def knowing(table):
        return [table.view(seat)["adjutant"] for seat in range(5)]

    assert knowing(started().play(*MIGHTY_TRICKS[:3])) == [None, 1, None, None, None]
    assert knowing(started().play(*MIGHTY_TRICKS[:4])) == [1] * 5
    assert knowing(started("named_friend", 2)) == [2] * 5
    assert not started("first_trick_friend", True).play("D2 D3 D5 DK").view(3)["adjutant_known"]
    assert knowing(started("first_trick_friend", True).play(MIGHTY_TRICKS[0])) == [3] * 5
    assert [started("call", "C10").view(seat)["adjutant_known"] for seat in (0, 1)] == [True, False]
    assert started().view(1)["kitty"] is started().view(1)["discards"] is None


def test_mighty_for_four():
    hands = [" ".join(suit + rank for rank in "5 6 7 8 9 10 J Q K A".split()) for suit in "HSDC"]
    table = Table(adapter_of("mighty", "four_players"), hands, "C3 S3 JK")
    table = table.then(*NO_CLAIMS[:4], bid(0, 14, "H"), *passes(1, 2, 3), discard("C3 S3 JK"), say("amend"))
    tricks = [" ".join(cards) for cards in zip(*(hand.split() for hand in hands), strict=True)]
    # He has only trumps, so he may lead one. The mighty takes the four aces.
    assert befriended(table, "call", "SA").play(*tricks).reply() == result("napoleon", 20, 16, 16, -16, -16)
    assert befriended(table, "no_friend").play(*tricks).reply() == result("napoleon", 16, 24, -8, -8, -8)


# ---------------------------------------------------------------- Taiwan

TAIWAN_HANDS = [
    "HA HK HQ HJ H10 H9 H2 H3 D2 C2",
    "SA SK S2 S3 H4 D3 D4 C3 C4 C5",
    "JK SQ S4 S5 H5 D5 D6 DJ C6 C7",
    "JK2 SJ S6 S7 H6 DA DK D7 C8 CA",
    "S8 S9 S10 H7 DQ D8 D9 CK CQ C9",
]
# Hearts are trump, and ♠A is the secretary card. ♣J is discarded.
TAIWAN_TRICKS = [
    "S2 S4 SJ S8 H9",  # seat 0, 1
    "H2 H4 JK H6 H7",  # seat 2, 0
    "D5 DA D8 D2 D3",  # seat 3, 1
    "S6 S9 H10 SK SQ",  # seat 0, 2
    "C2!summon SA C6 CA CK",  # seat 1, 3
    "C3 C7 C8 CQ H3",  # seat 0, 1
    "HA S3 H5 S7 S10",  # seat 0, 1
    "HK C4 DJ JK2 C9",  # seat 0, 2: the joker has faded
    "HQ C5 S5 DK DQ",  # seat 0, 3
    "HJ D4 D6 D7 D9",  # seat 0, 1
]
KITTY = "H8 D10 C10 CJ"


def taiwan(*use):
    return Table(adapter_of("taiwan", *use), TAIWAN_HANDS, KITTY)


def called(card="SA", count=10, table=None):
    return (table or taiwan()).then(bid(0, count, "H"), *passes(1, 2, 3, 4), discard(KITTY), call(card))


@pytest.mark.parametrize(
    ("use", "count", "right"),
    [
        # Seat 0 takes 11 and the secretary 3. The defenders have ♦A and the discarded jack.
        ((), 10, result("napoleon", 14, 180, 90, -90, -90, -90)),
        ((), 14, result("napoleon", 14, 100, 50, -50, -50, -50)),
        ((), 16, result("allies", 14, -80, -40, 40, 40, 40)),
        (("discards_raise_contract",), 14, result("allies", 14, -40, -20, 20, 20, 20)),
        (("discards_raise_contract",), 16, result("allies", 14, -80, -40, 40, 40, 40)),
    ],
)
def test_a_game_of_taiwan(use, count, right):
    assert called("SA", count, taiwan(*use)).play(*TAIWAN_TRICKS).reply() == right


@pytest.mark.parametrize(
    ("count", "points", "scores"),
    [(9, 16, [680, *[-170] * 4]), (16, 16, [400, *[-100] * 4]), (12, 9, [-120, *[30] * 4])],
)
def test_a_lone_napoleon_of_taiwan(count, points, scores):
    request = {"ask": "score", "bid": count, "points": points, "napoleon": 0, "adjutant": None}
    assert adapter_of("taiwan").answer(request) == {"scores": scores}


def test_the_auction_of_taiwan():
    assert taiwan().then(*passes(0, 1, 2, 3, 4)).reply() == {"outcome": "redeal"}
    assert [taiwan().then(bid(0, count, "C")).is_legal for count in (8, 9, 16, 17)] == [
        False,
        True,
        True,
        False,
    ]
    table = taiwan().then(*passes(0), bid(1, 9, "H"), *passes(2, 3, 4))
    legal = [trump for trump in ("C", "D", "H", "S", "NT") if table.then(bid(0, 9, trump)).is_legal]
    assert legal == ["S", "NT"] and not table.then(*passes(0), bid(1, 10, "H")).is_legal


def test_the_kitty_is_open_and_the_discards_are_not():
    table = taiwan().then(bid(0, 10, "H"), *passes(1, 2, 3))
    assert table.view(2)["kitty"] is None
    assert table.then(*passes(4)).view(2)["kitty"] == KITTY.split()
    assert [called().view(seat)["discards"] for seat in (0, 2)] == [KITTY.split(), None]
    assert not called("CJ").is_legal and called("HA").is_legal
    assert [called().view(seat)["adjutant"] for seat in (0, 1)] == [None, 1]
    assert called().play(*TAIWAN_TRICKS[:5]).view(4)["adjutant"] == 1


def test_what_may_be_played_in_taiwan():
    assert not called().play("HA").is_legal
    assert called(table=taiwan("napoleon_leads")).play("HA").is_legal
    assert called().play("SA:D D5").is_legal and not called().play("SA").is_legal
    assert not called().play("SA:D S4").is_legal and not called().play("S2!summon").is_legal
    table = called().play(TAIWAN_TRICKS[0])
    assert not table.play("H2 H4 H5").is_legal and not table.play("H3 H4 H5 H6").is_legal
    assert table.play("H3 H4 H5 JK2").is_legal and not table.play("H2!summon").is_legal
    assert table.play("HA!summon SA").is_legal and not table.play("HA!summon H4").is_legal
    assert called("JK").play(TAIWAN_TRICKS[0], "H2 H4 H5").is_legal
    assert called("JK").play(TAIWAN_TRICKS[0], "H2!summon H4 JK").is_legal


@pytest.mark.parametrize(
    ("trick", "secretary", "cards", "named", "winner"),
    [
        (1, "C2", "D5 JK2 JK HA C2", None, "C2"),
        (7, "C2", "D5 JK2 HA SA DA", None, "JK2"),
        (8, "C2", "D5 JK2 JK SA DA", None, "DA"),
        (10, "JK2", "D5 JK2 JK HA DA", None, "JK2"),
        (9, "C2", "JK D2 SA CA SK", "D", "D2"),
        (9, "C2", "JK2 JK SA CA SK", "D", "JK2"),
    ],
)
def test_who_takes_a_trick_of_taiwan(trick, secretary, cards, named, winner):
    request = {"ask": "winner", "trump": "H", "trick": trick, "cards": cards.split(), "named_suit": named}
    assert adapter_of("taiwan").answer(request | {"called": secretary}) == {
        "winner": cards.split().index(winner)
    }


def test_a_count_alone_and_then_the_trump():
    assert not taiwan("count_alone").then(bid(0, 10, "H")).is_legal
    table = taiwan("count_alone").then(bid(0, 10, "NT"), *passes(1, 2, 3, 4))
    assert table.view(0)["kitty"] is None and not table.then(say("name_trump", contract(11, "H"))).is_legal
    table = table.then(say("name_trump", contract(10, "H")), discard(KITTY), call("SA"))
    assert table.play(*TAIWAN_TRICKS).reply() == result("napoleon", 14, 180, 90, -90, -90, -90)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mighty", "taiwan"])
def test_every_choice_of_options_is_proved(name):
    done = run("check", name, "--all-options")
    assert done.status == 0 and "warning" not in done.out + done.err, done.out


@pytest.mark.slow
def test_the_options_of_a_program_that_plays_mighty_are_identified(tmp_path, briefly):
    truth = api.load("mighty", ["points_less_ten", "last_trick_friend"])
    found = api.load("mighty").identify(adapter_for(tmp_path, truth)).to_json()
    assert misnamed(found, truth) == [] and "points_less_ten" in found["use"]
