"""A plain referee for the `standard` and `simple` rule sets.

The tests compare the product with it, so it must import nothing from the product and read no rule file.
"""

import random

SUITS = ("S", "H", "D", "C")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
PACK = tuple(s + r for s in SUITS for r in RANKS)
JOKERS = ("JK", "JK2")
TRUMPS_ASCENDING = ("NT", "C", "D", "H", "S")
SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}
CHAIN = ("SA", "HQ", "HK", "HA")
CHAIN_OPTIONS = ("yoromeki", "yoromeki_gaeshi", "yoromeki_gaeshi_gaeshi")
JOKER_STRENGTHS = ("joker_second", "joker_second_on_lead")
JOKER_CALLS = ("joker_calls_trump", "joker_calls_suit")
BETRAYALS = ("adjutant_betrayal", "napoleon_betrayal")
OPTIONS = (
    "no_trump", "same_two", "opening_no_same_two", *CHAIN_OPTIONS, *JOKER_STRENGTHS, *JOKER_CALLS,
    "club_three_calls_joker", *BETRAYALS, "triumph", "opening_trump_ban", "plain_ends",
)  # fmt: skip
NEEDS_JOKER = {*JOKER_STRENGTHS, *JOKER_CALLS, "club_three_calls_joker", "napoleon_betrayal"}
NEEDS = {
    "opening_no_same_two": "same_two",
    "yoromeki_gaeshi": "yoromeki",
    "yoromeki_gaeshi_gaeshi": "yoromeki_gaeshi",
}


def valid(use: set[str], jokers: int) -> bool:
    return (
        use <= set(OPTIONS)
        and jokers in (0, 1, 2)
        and (jokers > 0 or not use & NEEDS_JOKER)
        and all(needed in use for option, needed in NEEDS.items() if option in use)
        and not any(use.issuperset(pair) for pair in (JOKER_STRENGTHS, JOKER_CALLS))
    )


def suit(card):
    return None if card in JOKERS else card[0]


def count_points(cards):
    return sum(suit(card) is not None and card[1:] in ("10", "J", "Q", "K", "A") for card in cards)


def highest(cards, of_suit):
    return max((c for c in cards if suit(c) == of_suit), key=lambda c: RANKS.index(c[1:]), default=None)


class Referee:
    players = 5
    hand_size = 10

    def __init__(self, use=(), jokers=0, minimum_bid=11):
        self.use = set(use)
        if not valid(self.use, jokers):
            raise ValueError(f"not a valid combination: {sorted(self.use)} with {jokers} jokers")
        self.jokers = JOKERS[:jokers]
        self.deck = [*PACK, *self.jokers]
        self.minimum_bid = minimum_bid
        self.top_bid = 20 if "triumph" in self.use else 19
        self.trumps = TRUMPS_ASCENDING if "no_trump" in self.use else TRUMPS_ASCENDING[1:]

    def answer(self, request):
        r, named = request, request.get("named_suit")
        match r["ask"]:
            case "winner":
                card = self.winning_card(r.get("trump"), r.get("trick"), r["cards"], named)
                return {"winner": r["cards"].index(card)}
            case "legal":
                return {"legal": self.legal(r.get("trump"), r.get("trick"), r["table"], r["hand"], named)}
            case "game":
                game = self.start(r["game"]["hands"], r["game"].get("kitty", []))
                for index, move in enumerate(r["game"]["moves"]):
                    if not game.apply(move):
                        return {"illegal": index}
                return game.result()
            case "bid":
                return {"allowed": self.may_speak(r["bids"], r["hand"], r["move"])}
            case "outcome":
                return {"outcome": self.outcome(r["bid"], r["points"])}
            case "score":
                return {"scores": self.scores(r["bid"], r["points"], r["napoleon"], r.get("adjutant"))}
        return {"skip": True}

    def start(self, hands, kitty):
        return Game(self, hands, kitty)

    def speaker(self, bids):
        """The seat to speak after these moves, or None once the auction is over."""
        passed = {move["seat"] for move in bids if "bid" not in move}
        if len(passed) == (4 if any("bid" in move for move in bids) else 5):
            return None
        last = bids[-1]["seat"] if bids else -1
        return next(seat % 5 for seat in range(last + 1, last + 6) if seat % 5 not in passed)

    def may_speak(self, bids, hand, move):
        seat = self.speaker(bids)
        if seat is None or move.get("seat") != seat:
            return False
        if "bid" not in move:
            return move.get("pass") is True
        count, trump = move["bid"], move.get("trump")
        if trump not in self.trumps or not self.minimum_bid <= count <= self.top_bid:
            return False
        if "opening_trump_ban" in self.use and all(suit(card) == trump for card in hand):
            return False
        height = (count, self.trumps.index(trump))
        return all(height > (b["bid"], self.trumps.index(b["trump"])) for b in bids if "bid" in b)

    def suit_led(self, trump, table, named):
        if table and table[0] in JOKERS:
            if "joker_calls_suit" in self.use:
                if named not in SUITS:
                    raise ValueError("a led joker needs named_suit")
                return named
            if "joker_calls_trump" in self.use and trump != "NT":
                return trump
        return next((suit(card) for card in table if card not in JOKERS), None)

    def legal(self, trump, trick, table, hand, named):
        if not table:
            banned = "opening_trump_ban" in self.use and trick == 1
            return [card for card in hand if not (banned and suit(card) == trump)]
        jokers = [card for card in hand if card in JOKERS]
        if "club_three_calls_joker" in self.use and table[0] == "C3" and jokers:
            return jokers
        led = self.suit_led(trump, table, named)
        return [card for card in hand if led and suit(card) == led] or list(hand)

    def winning_card(self, trump, trick, cards, named):
        use = self.use
        plain = "plain_ends" in use and trick in (1, self.hand_size)
        if not plain:
            for length in (4, 3, 2):
                if CHAIN_OPTIONS[length - 2] in use and all(card in cards for card in CHAIN[:length]):
                    return CHAIN[length - 1]
            if "SA" in cards:
                return "SA"
        jokers = [card for card in cards if card in JOKERS]
        if jokers and ("joker_second" in use or ("joker_second_on_lead" in use and cards[0] in JOKERS)):
            return jokers[0]
        if not plain and trump in SUITS:
            for jack in (trump + "J", SAME_COLOUR[trump] + "J"):
                if jack in cards:
                    return jack
        twos_count = "same_two" in use and not ("opening_no_same_two" in use and trick == 1)
        if twos_count and len({suit(card) for card in cards}) == 1 and cards[0][0] + "2" in cards:
            return cards[0][0] + "2"
        best_trump = highest(cards, trump) if trump in SUITS else None
        return best_trump or highest(cards, self.suit_led(trump, cards, named)) or cards[0]

    def outcome(self, bid, points):
        return "napoleon" if points >= bid and (points < 20 or bid == 20) else "allies"

    def scores(self, bid, points, napoleon, adjutant, traitor=None):
        side = {napoleon, adjutant} - {None, traitor}
        stake = (bid - self.minimum_bid + 1) * (1 if self.outcome(bid, points) == "napoleon" else -1)
        scores = [0 if seat in side else -stake for seat in range(5)]
        if len(side) == 2:
            scores[adjutant] = stake
            side.remove(adjutant)
        scores[side.pop()] = -sum(scores)
        return scores

    def random_game(self, rng: random.Random) -> dict:
        return Players(self, rng).play_out()


class SimpleReferee(Referee):
    """Its tricks are those of `standard` at no trump with no options, so only the rest is replaced."""

    players = 4
    hand_size = 13

    def __init__(self):
        super().__init__()

    def answer(self, request):
        if request["ask"] not in ("winner", "legal", "game"):
            return {"skip": True}
        return super().answer({**request, "trump": "NT"})

    def start(self, hands, kitty):
        return SimpleGame(self, hands, kitty)

    def outcome(self, bid, points):
        return "draw" if points == 10 else "napoleon" if points > 10 else "allies"

    def scores(self, bid, points, napoleon, adjutant, traitor=None):
        return None


class Game:
    """Each phase has a method of its name, which makes a move or returns False and changes nothing."""

    def __init__(self, rules, hands, kitty):
        self.rules, self.hands, self.kitty = rules, [list(hand) for hand in hands], list(kitty)
        self.phase, self.turn, self.bids = "speak", 0, []
        self.bid = self.napoleon = self.adjutant = self.traitor = self.named = None
        self.trump, self.trick, self.table, self.taken = "NT", 1, [], [0] * rules.players

    def apply(self, move):
        if self.phase in ("redeal", "over") or (move.get("declare") and self.phase != "play"):
            return False
        return (self.turn is None or move.get("seat") == self.turn) and getattr(self, self.phase)(move)

    def speak(self, move):
        if not self.rules.may_speak(self.bids, self.hands[self.turn], move):
            return False
        if "bid" in move:
            self.napoleon, self.bid, self.trump = self.turn, move["bid"], move["trump"]
        self.bids.append(move)
        self.turn = self.rules.speaker(self.bids)
        if self.turn is None:
            self.phase, self.turn = "redeal" if self.napoleon is None else "call", self.napoleon
        return True

    def call(self, move):
        if move.get("call") not in self.rules.deck:
            return False
        holders = [seat for seat, hand in enumerate(self.hands) if move["call"] in hand]
        self.adjutant = next((seat for seat in holders if seat != self.napoleon), None)
        self.hands[self.napoleon] += self.kitty
        self.phase = "discard" if self.kitty else "play"
        return True

    def discard(self, move):
        cards = move.get("discard", [])
        kept = [card for card in self.hands[self.turn] if card not in cards]
        if len(cards) != len(self.kitty) or len(kept) != self.rules.hand_size:
            return False
        if "opening_trump_ban" in self.rules.use and all(suit(card) == self.trump for card in kept):
            return False
        self.hands[self.turn], self.phase = kept, "play"
        return True

    def playable(self):
        return self.rules.legal(self.trump, self.trick, self.table, self.hands[self.turn], self.named)

    def betrayal_open(self, card):
        """The betrayal that the player on turn may declare with this card, if any."""
        if self.traitor is not None or self.adjutant is None:
            return None
        if self.turn == self.adjutant and card == "C10" and "adjutant_betrayal" in self.rules.use:
            return "adjutant_betrayal"
        holds_all = {"C10", *self.rules.jokers} <= set(self.hands[self.turn])
        if self.turn == self.napoleon and holds_all and "napoleon_betrayal" in self.rules.use:
            return "napoleon_betrayal"
        return None

    def must_name_suit(self, card):
        return not self.table and card in JOKERS and "joker_calls_suit" in self.rules.use

    def play(self, move):
        card, declared, players = move.get("play"), move.get("declare"), self.rules.players
        if card not in self.playable() or (self.must_name_suit(card) and move.get("named_suit") not in SUITS):
            return False
        if declared:
            betrayal = self.betrayal_open(card)
            if betrayal is None or declared not in (betrayal, [betrayal]):
                return False
            self.traitor = self.turn
        if self.must_name_suit(card):
            self.named = move["named_suit"]
        self.hands[self.turn].remove(card)
        self.table.append(card)
        self.turn = (self.turn + 1) % players
        if len(self.table) == players:
            best = self.rules.winning_card(self.trump, self.trick, self.table, self.named)
            self.turn = (self.turn + self.table.index(best)) % players  # The turn was back at the leader.
            self.taken[self.turn] += count_points(self.table)
            self.trick, self.table, self.named = self.trick + 1, [], None
            if self.trick > self.rules.hand_size:
                self.phase = "over"
        return True

    def result(self):
        if self.phase != "over":
            return {"outcome": "redeal" if self.phase == "redeal" else "unfinished"}
        points = sum(self.taken[seat] for seat in {self.napoleon, self.adjutant} - {None, self.traitor})
        scores = self.rules.scores(self.bid, points, self.napoleon, self.adjutant, self.traitor)
        return {"outcome": self.rules.outcome(self.bid, points), "points": points, "scores": scores}


class SimpleGame(Game):
    def volunteers(self):
        return [move["seat"] for move in self.bids if move.get("volunteer")]

    def speak(self, move):
        if move.get("volunteer") is not True and move.get("pass") is not True:
            return False
        self.bids.append(move)
        self.turn += 1
        if self.turn == self.rules.players:
            self.phase, self.turn = "choose" if self.volunteers() else "redeal", None
            if len(self.volunteers()) == 1:
                self.choose({"chosen": self.volunteers()[0]})
        return True

    def choose(self, move):
        if move.get("chosen") not in self.volunteers():
            return False
        self.phase, self.turn, self.napoleon = "call", move["chosen"], move["chosen"]
        return True

    def call(self, move):
        return move.get("call") != "SA" and super().call(move)


class Players:
    """Random players who favour one seat and one plot, since fair play almost never meets the rare rules."""

    def __init__(self, rules, rng):
        self.rules, self.rng = rules, rng
        self.plot = rng.choice(["redeal", "one_suit", *2 * ["sweep", "betrayal", "chain"], *6 * ["fair"]])
        self.hero, self.trump = rng.randrange(rules.players), rng.choice(SUITS)
        size, hero, trumps = rules.hand_size, self.hero, [self.trump + rank for rank in reversed(RANKS)]
        stacked = {
            "sweep": ["SA", SAME_COLOUR[self.trump] + "J", *trumps],
            "one_suit": trumps,
            "betrayal": ["C10", *rules.jokers],
            "chain": ["SA", *rng.sample([card for card in PACK if suit(card) != "H"], size)],
        }.get(self.plot, [])
        stacked = list(dict.fromkeys(stacked))[:size]
        cards = [card for card in rules.deck if card not in stacked]
        rng.shuffle(cards)
        cards[hero * size : hero * size] = stacked
        self.hands = [cards[seat * size : (seat + 1) * size] for seat in range(rules.players)]
        self.game = rules.start(self.hands, cards[rules.players * size :])

    def play_out(self):
        game, moves = self.game, []
        while game.phase not in ("redeal", "over"):
            move = {} if game.turn is None else {"seat": game.turn}
            move |= getattr(self, game.phase)(game, self.rng)
            # Only a random discard can be refused, and then another is drawn.
            if game.apply(move):
                moves.append(move)
            elif game.phase != "discard":
                raise AssertionError(f"the referee refuses its own move {move}")
        return {"format": 1, "hands": self.hands, "kitty": game.kitty, "moves": moves}

    def speak(self, game, rng):
        rules, seat, hero = self.rules, game.turn, game.turn == self.hero
        if rng.random() >= {"redeal": 0, "fair": 0.55}.get(self.plot, 1 if hero else 0.15):
            return {"pass": True}
        if isinstance(game, SimpleGame):
            return {"volunteer": True}
        trumps = [self.trump] if hero and self.plot == "sweep" else rules.trumps
        counts = range(rules.minimum_bid, rules.top_bid + 1)
        bids = [{"seat": seat, "bid": count, "trump": trump} for count in counts for trump in trumps]
        bids = [bid for bid in bids if rules.may_speak(game.bids, game.hands[seat], bid)]
        if not bids:
            return {"pass": True}
        top = rng.random() < (0.4 if hero and self.plot == "sweep" else 0.05)
        return rng.choice(bids[-len(trumps) :] if top else bids[:6])

    def choose(self, game, rng):
        return {"chosen": rng.choice(game.volunteers())}

    def call(self, game, rng):
        pools = [self.rules.deck] * 4 + [game.hands[game.turn] + game.kitty]
        if "adjutant_betrayal" in self.rules.use and self.plot != "betrayal":
            pools += [["C10"]] * 3
        return {"call": rng.choice([c for c in rng.choice(pools) if game.kitty or c != "SA"])}

    def discard(self, game, rng):
        cards = rng.sample(game.hands[game.turn], len(game.hands[game.turn]))
        if self.plot in ("sweep", "betrayal") and rng.random() < 0.9:
            cards.sort(key=lambda c: (c in JOKERS or count_points([c]) > 0, suit(c) == game.trump))
        return {"discard": cards[: len(game.kitty)]}

    def play(self, game, rng):
        cards = game.playable()
        if self.plot != "chain":
            wanted = [] if game.table or rng.random() < 0.5 else ["C3", *JOKERS]
        elif game.table and (suit(game.table[0]) == "H" or "SA" in game.table):
            wanted = CHAIN
        else:
            wanted = [c for c in cards if c not in CHAIN and (game.table or suit(c) == "H")]
        card = rng.choice([c for c in cards if c in wanted] or cards)
        move = {"play": card}
        if game.must_name_suit(card):
            move["named_suit"] = rng.choice(SUITS)
        betrayal = game.betrayal_open(card)
        if betrayal and rng.random() < (0.7 if betrayal == "adjutant_betrayal" else 0.3):
            move["declare"] = rng.choice([betrayal, [betrayal]])
        return move
