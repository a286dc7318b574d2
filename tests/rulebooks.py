"""Reads an English HTML rulebook as a player would, and holds what it says against the interpreter."""

import re
from functools import cache
from html.parser import HTMLParser
from itertools import combinations, islice
from random import Random

from helpers import FOURTEEN, rules_from
from yoromeki import api, cards
from yoromeki.check.reporting import Report
from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.phases.trick_invariants import TRICK
from yoromeki.ir.evaluate import Position
from yoromeki.model.choices import choose, with_needs
from yoromeki.rulebook import as_html, book_of, rulebook, rulebook_files
from yoromeki.rulebook.house import House
from yoromeki.rulebook.sample_play import sample_game
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import random_game
from yoromeki.runtime.records import record_of
from yoromeki.runtime.replay import replay


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    @property
    def text(self):
        return "".join(one if isinstance(one, str) else one.text for one in self.children)

    def all(self, wanted):
        """Descendants by `tag`, `.class`, `#id` or `*`."""
        for one in self.children:
            if not isinstance(one, str):
                classes = ["." + name for name in one.attributes.get("class", "").split()]
                if wanted in ("*", one.tag, f"#{one.attributes.get('id')}", *classes):
                    yield one
                yield from one.all(wanted)

    def one(self, wanted):
        return next(self.all(wanted), Element("missing", ()))

    def links(self):
        """The names of the rules that it links to."""
        return [one.attributes["href"].removeprefix("#r-") for one in self.all("a")]

    def cards(self):
        faces = [(one.one(".sign").text, one.one(".rank").text) for one in self.all(".card")]
        return [cards.parse_card(rank if rank.startswith("JK") else sign + rank) for sign, rank in faces]


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("root", ())]

    def handle_starttag(self, tag, attributes):
        self.open[-1].children.append(element := Element(tag, attributes))
        if tag not in ("meta", "link", "input", "hr", "br", "img"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parse(html):
    reader = _Reader()
    reader.feed(html)
    (root,) = reader.open
    return root


def exceptions(entry):
    found = {}
    for line in entry.all(".exception"):
        found.setdefault(line.one(".label").text, []).extend(line.links())
    return found


def book(rules, report=None):
    return parse(rulebook(rules.system, report or taken_as_proved(rules), "html", "en"))


def catalogue_with(*names, **settings):
    loaded = api.load("catalogue").loaded
    keys = [loaded.model.names["option"][name] for name in names]
    return api.Rules(loaded, with_needs(loaded.model, choose(loaded.model, (), settings), keys))


def taken_as_proved(rules):
    """For rules that another test proves."""
    return Report(rules.loaded.model, rules.choice)


class Audit:
    def __init__(self, rules, report=None, games=4, tricks=400):
        self.house = House(rules.system, report or taken_as_proved(rules))
        self.html = as_html(book_of(self.house), "en")
        self.page, self.rng = parse(self.html), Random(0)
        self.system, self.state = self.house.system, self.house.system.state
        self.winner = self.system.queries["winner"].checks[-1].ask
        self.entries = {
            one.attributes["id"][2:]: one for one in self.page.all(".entry") if "id" in one.attributes
        }
        self.figures = [one for part in ("#trick", "#meetings") for one in self.page.one(part).all(".trick")]
        self.shown = [card for figure in self.figures for card in figure.cards()]
        self.ladders = {
            cards.parse_trump(ladder.one(".heading").one(".suit").text or "NT"): [
                (step.one(".under").text, step.cards() or step.one(".ranks").text.split())
                for step in ladder.all("li")
            ]
            for ladder in self.page.all(".ladder")
        }
        self.table = Table(self.system)
        played = (random_game(self.table, self.rng) for _ in range(games * 20))
        self.games = [*islice((game for game in played if game.history[-1].transition.at == RESULT), games)]
        self.real = [
            taken.position for game in self.games for taken in game.history if taken.transition.at == TRICK
        ]
        self.tricks = [*self.real, *(self._eventful_trick() for _ in range(tricks))]

    def run(self):
        self.check_links()
        self.check_rules()
        self.check_exceptions()
        self.check_ladders()
        self.check_figures()
        self.check_scores()
        self.check_prose()
        self.check_sample()
        return self

    def _eventful_trick(self):
        """A real trick's circumstances, with cards that are special more often than by chance."""
        s, rng, deck = self.state, self.rng, self.state.shape.deck.value
        pools = [
            self.shown,
            [*cards.each_card(deck & rng.choice(cards.SUIT_CARDS))],
            [*cards.each_card(deck)],
        ]
        table = []
        while len(table) < s.shape.players:
            card = rng.choice(rng.choice(pools) or pools[-1])
            table += [card] * (card not in table)
        real, query = rng.choice(self.real), self.system.queries["winner"]
        values = {one.variable: real.of(one.variable) for one in query.inputs}
        values |= dict(zip(s.table, table, strict=True)) | {s.named_suit: cards.NO_SUIT}
        values[s.trump] = rng.choice([*self.ladders])
        if Position(values).of(query.lacks_named_suit):
            values[s.named_suit] = rng.randrange(cards.NO_SUIT)
        return Position(values)

    def check_links(self):
        anchors = [one.attributes["id"] for one in self.page.all("*") if "id" in one.attributes]
        assert len(anchors) == len(set(anchors))
        assert {one.attributes["href"][1:] for one in self.page.all("a")} <= set(anchors)

    def check_rules(self):
        """Each rule that decides something in a game is there, with its sentence, and none that is off."""
        texts = {name: entry.text for name, entry in self.entries.items()}
        for step, position in (taken for game in self.games for taken in game.history):
            for ask, when in step.checks:
                for say in ask.says if position.of(when) else ():
                    if position.of(say.stands):
                        assert self.sentence(say.rule) in texts[say.rule.name]
        on = {
            rule.name
            for rule in self.system.model.rules
            if rule.key.option in (None, *self.system.choice.options)
        }
        assert not {rule.name for rule in self.system.model.rules} - on & set(self.entries)

    def sentence(self, rule):
        return " ".join(self.house.survey.reader.sentence(rule).say("en").split())

    def check_prose(self):
        """The chapters tell each rule that does not go without saying, and the list decides each trick."""
        chapters = [self.page.one(f"#{topic}") for topic in self.house.outline.topics]
        prose = " ".join(one.text for one in chapters).lower()
        for rule in self.house.outline.rules:
            if rule.prose.en and not rule.prose.is_default and rule.claim.form != "priority":
                is_echo = self.system.model.announced_by(rule.claim) and not rule.claim.condition
                assert is_echo or self.sentence(rule).lower() in prose, rule.name
        listed = [one.links()[0] for one in self.page.one("#trick").one("ol").all("li")]
        for trick in self.tricks:
            first = min(self._naming(trick), key=lambda say: [*listed, say.rule.name].index(say.rule.name))
            assert trick.of(first.answer[0]) == trick.of(self.winner.answer[0])

    def check_sample(self):
        """What the page tells is a legal game, with the winners and the result that it gives."""
        sample, s = self.page.one("#sample"), self.state
        game = replay(self.table, record_of(sample_game(self.house))).game
        hands = [
            sum(map(cards.parse_card, one.text.split(" ", 2)[2].split()))
            for one in sample.one("ul").all("li")
            if "Player" in one.text
        ]
        assert hands == [game.values[one] for one in s.dealt] and not game.troubles
        figures = [*sample.all(".trick")]
        for figure, trick in zip(figures, game.answering("winner"), strict=True):
            assert figure.cards() == [trick.of(card) for card in s.table]
            players = [one.text for one in figure.all(".under")]
            assert [int(one.strip("★")) - 1 for one in players] == [trick.of(s.seat_at(at)) for at in s.seats]
            assert [card for card, one in zip(figure.cards(), players, strict=True) if "★" in one] == [
                trick.of(self.winner.answer[0])
            ]
        ending, result = [*sample.all("p")][-1].text.replace("−", "-"), self.system.flow.result
        assert ["Napoleon’s side has won", "allies have won", "a draw"][game.values[s.ending]] in ending
        scores = re.findall(r"(-?\d+) for Player", ending.partition("The scores are")[2])
        assert [*map(int, scores)] == [*map(game.position.of, result.scores)] * game.position.of(
            result.has_scores
        )

    def _naming(self, trick):
        return [say for say in self.winner.says if trick.of(say.applies) and say.rule.claim.form == "wins"]

    def check_exceptions(self):
        pairs = {
            frozenset(figure.one("b").text.split(" and "))
            for figure in self.page.one("#meetings").all(".trick")
        }
        special = {
            say.rule: self.house.outline.link(say.rule).words.say("en") for say in self.house.tricks.special
        }
        loses_to = {name: set(exceptions(entry).get("Loses to", ())) for name, entry in self.entries.items()}
        is_complete = "No other two" in self.html
        for trick in self.tricks:
            naming, won = self._naming(trick), trick.of(self.winner.answer[0])
            deciding = {say.rule.name for say in naming if trick.of(say.stands)}
            for say in naming:
                if trick.of(say.answer[0]) != won and say.rule.name in self.entries:
                    assert deciding <= loses_to[say.rule.name]
            for one, other in combinations([say for say in naming if say.rule in special], 2):
                if trick.of(one.answer[0]) != trick.of(other.answer[0]) and is_complete:
                    assert {special[one.rule].strip(), special[other.rule].strip()} in pairs

    def top_of_the_ladder(self, trick):
        table = [trick.of(card) for card in self.state.table]
        led = next(ask for ask, _ in self.system.queries["winner"].checks if ask.question.name == "suit_led")
        suit = [*cards.SUIT_SIGNS, "none"][trick.of(led.answer[0])]
        for label, members in self.ladders[trick.of(self.state.trump)]:
            wanted = [cards.parse_card(suit + one) if isinstance(one, str) else one for one in members]
            if found := [card for card in wanted if card in (table[:1] if "when led" in label else table)]:
                return found if found[0] & cards.JOKERS else found[:1]
        return []

    def check_ladders(self):
        named, ordinary = self.page.one("#ladders").one("p").links(), 0
        rules = [(say.rule, say.stands) for say in self.winner.says] + list(self.winner.blamed)
        on_a_ladder = {name for ladder in self.page.all(".ladder") for name in ladder.links()}
        for trick in self.tricks:
            if trick.of(self.winner.answer[0]) in self.top_of_the_ladder(trick):
                ordinary += 1
            else:
                speaking = {rule.name for rule, when in rules if trick.of(when)}
                assert set(named) & (speaking | on_a_ladder)
        assert ordinary > len(self.tricks) / 4

    def check_figures(self):
        """Each is the last trick of a legal game, and is marked as the interpreter judges it."""
        worked = [*self.house.tricks.showing, *self.house.tricks.meetings]
        reached = []
        for record in (one.record for one in worked):
            result = replay(self.table, record)
            assert result.illegal is None and not result.game.troubles
            reached.append(
                [taken.position for taken in result.game.history if taken.transition.at == TRICK][-1]
            )
        figures = self.figures
        assert len(figures) == len(worked) > 0
        for figure in figures:
            (marked,) = [one for one in figure.all("li") if "wins" in one.text]
            setting, table = figure.one(".setting").text, figure.cards()
            matches = [trick for trick in reached if self._is_shown(trick, setting, table)]
            assert matches and all([trick.of(self.winner.answer[0])] == marked.cards() for trick in matches)
            deciding = [say.rule.name for say in self._naming(matches[0]) if matches[0].of(say.stands)]
            assert figure.one(".reason").links()[0] in deciding
        winning = {
            name for name, entry in self.entries.items() for say in self.winner.says if say.rule.name == name
        }
        shown = {name for figure in figures for name in figure.one(".reason").links()}
        assert winning - {one.attributes["id"][2:] for one in self.page.one("#proof").all(".entry")} <= shown

    def _is_shown(self, trick, setting, table):
        s = self.state
        trump = re.search(r"Trump (.)|No trump", setting)
        number = re.search(r"trick (\d+)|last trick", setting)
        called = re.search(r"The called card: (\S+?)(,|$)", setting)
        return (
            [trick.of(card) for card in s.table] == table
            and (not trump or trick.of(s.trump) == cards.parse_trump(trump[1] or "NT"))
            and (not called or trick.of(s.called) == cards.parse_card(called[1]))
            and (not number or trick.of(s.trick_number) == int(number[1] or s.shape.hand_size))
        )

    def score_rows(self):
        """Each row's contract, point totals, winner and scores."""
        table, contract = self.page.one("#score-table"), ""
        for row in table.one("tbody").all("tr"):
            cells = [cell.text.replace("−", "-") for cell in row.all("td")]
            if "Bid" in table.one("thead").text:
                contract = cells.pop(0) or contract
            runs = [[*map(int, run.split("–"))] for run in cells[0].split(", ")]
            yield (
                contract,
                [total for run in runs for total in range(run[0], run[-1] + 1)],
                cells[1],
                cells[2:],
            )

    def check_scores(self):
        if self.house.scores.factors:  # the second definition judges such tables
            return
        s, rows = self.state, [*self.score_rows()]
        for game in self.games:
            value, result = game.position.of, self.system.flow.result
            declared = any(value(flag) for flags in s.declared.values() for flag in flags)
            assumed = (one.variable for one in self.system.queries["score"].inputs if one.form == "said")
            if declared or any(map(value, assumed)):
                continue
            if "It assumes that every point" in self.html and value(s.discarded_points):
                continue
            trump = [*cards.SUIT_SIGNS, "No trump"][value(s.trump)]
            fitting = [
                (winner, scores)
                for contract, totals, winner, scores in rows
                if value(result.points) in totals
                and all(not part or str(mine) in part for mine, part in _parts(contract, value(s.bid), trump))
            ]
            assert len(fitting) == 1 or (not fitting and "Only the lowest bid" in self.html)
            for winner, scores in fitting:
                assert winner in ("?", ["Napoleon", "Allies", "Draw"][value(s.ending)])
                assert value(result.has_scores) or not scores
                alone = value(s.adjutant) < 0
                for seat in s.seats if scores else ():
                    column = 0 if seat == value(s.napoleon) else 1 if seat == value(s.adjutant) else -1
                    cell = (scores[-2:] if alone else scores[:3])[column]
                    assert cell == "?" or int(cell) == value(result.scores[seat])


def _parts(contract, bid, trump):
    return (bid, re.findall(r"\d+", contract)), (trump, re.findall("[♠♥♦♣]|No trump", contract))


FRIDAY = """
ruleset "Friday club" extends standard
use yoromeki, same_two, joker_second
set jokers = 1

rule doyomeki "どよめき":
  en "The queen of diamonds takes a trick that holds the trump jack."
  ja "表ジャックとダイヤのQが同じ場に出たら、ダイヤのQの勝ち。"
  ♦Q wins when trump_jack in trick
  overrides trump_jack
  yields to joker_second
"""
# No sentence, no display name, no parent, and eight cards.
TINY = """
ruleset "Tiny"
let players = 3
let hand_size = 2
let deck = [♠A ♠K ♠Q ♠2 ♥A ♥K ♥Q ♥2]
let point_cards = aces + kings
let phases = [volunteering, play]
rule keep: void_deal is false
rule offer: may volunteer
rule decline: may pass
rule again: all_pass is redeal
rule rest: discards_count_for is none
rule opens: first_leader is napoleon
rule round: direction is forward
rule sets: suit_led is suit(lead)
rule free: may play hand
rule low: lowest(suit_led) wins
rule crown: ♥K wins  # only early
  when trick_number == 1 overrides low
rule on: play_over is false
rule camp: side is if player == napoleon then napoleon_side else allies
rule more: outcome is if points > allies_points then napoleon_wins else allies_win
rule pay: score is points_taken
"""
# Its rules for winning read more than the trick, and its score reads the trump.
ODD = """
ruleset "Odd" extends standard
use no_trump, called_card
option called_card {
  en "The called card is special."
  rule call_wins: called wins when count(played & aces) / 2 % 2 == 0 overrides speculation
}
rule streak: lowest(trick & cards(suit_led)) wins
  when count(tricks where taker == leader) > min(1, bid - 12)
  overrides highest_of_suit yields to highest_trump
rule own_seven: ♣7 wins when played_by(♣7) == napoleon overrides highest_trump yields to reverse_jack
rule never: ♦3 wins when trick_number > 10 overrides call_wins
replace let stake = if trump == none then 2 else 1
"""
HOSTILE = (
    """</script><img src=x onerror=alert(1)> */ '"`${a}` {{ 7*7 }} {0} <!-- [a](b) *c* _d_ |e| &lt; """
    "~~f~~ \u2028# g \\ http://h.example"
)
_TYPED = HOSTILE.replace("\\", "\\\\").replace('"', '\\"')
HOSTILE_HOUSE = f"""
ruleset "{_TYPED}" extends standard
  en "1. {_TYPED}"
use odd
setting size "{_TYPED}": en "{_TYPED}" 1 to 3, default 2
option odd "{_TYPED} 2" {{
  declaration shout "{_TYPED}"
  rule loud: may declare shout when leading overrides no_declarations
  ruling seven "{_TYPED}": en "- {_TYPED}" ja "{_TYPED}"
    ♣7 wins when trick_number > size and not declared_in_trick(shout) overrides speculation
  rule quiet "{_TYPED}": en "{_TYPED}" suspends seven when last_trick
  note manners "{_TYPED}": en "{_TYPED}"
}}
always sane "{_TYPED}": en "{_TYPED}" bid > 0
"""

HOUSES = {
    "simple": lambda: api.load("simple"),
    "standard": lambda: api.load("standard"),
    "fourteen": lambda: api.load("standard", FOURTEEN, {"jokers": 1}),
    **{
        name: lambda name=name: api.load(name)
        for name in ("low_joker", "hunting_jacks", "spade_call", "quiet_ends")
    },
    "friday": lambda: rules_from(FRIDAY),
    "tiny": lambda: rules_from(TINY),
    "odd": lambda: rules_from(ODD),
    # One of each kind that asks something new of a book. tests/bench/rulebook_sweep.py audits all the rest.
    "called": lambda: catalogue_with("called_card_wins", "call_after_exchange", "score_by_margin", players=7),
    "barred": lambda: catalogue_with("later_joker_wins", "joker_fades", "first_speaker_must_play"),
    "queens": lambda: catalogue_with("spade_queen_avenges", "club_speculation", "all_points_win_double"),
}


@cache
def audit(name):
    return Audit(HOUSES[name](), games=3, tricks=200)


@cache
def hostile_files():
    rules = rules_from(HOSTILE_HOUSE)
    return rulebook_files(rules.system, rules.proof())
