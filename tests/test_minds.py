"""Changing one's mind in the workbench leaves nothing stale behind, and a player reads no code."""

import random
import re

import pytest

from yoromeki.api.page import Editor
from yoromeki.model.load import shipped

SLOW = pytest.mark.slow
CODE = re.compile(r"[A-Za-z_]{3,}|`|席0|\d行目")


class Player:
    """Uses the page's back end as the page does."""

    def __init__(self, parent="catalogue", rest=""):
        self.text, self.editor = f'ruleset "うち" extends {parent}\n{rest}', Editor()

    def edit(self, do, **fields):
        reply = self.editor.rules({"text": self.text, "edit": {"do": do, **fields}}, "ja")
        assert not reply["errors"]
        self.text = reply["text"]
        return "".join(reply["notices"])

    def switch(self, name, on=True):
        return self.edit("switch", name=name, on=on)

    def set(self, name, value):
        return self.edit("set", name=name, value=value)

    def remove(self, title):
        return self.edit(
            "remove", start=next(one["start"] for one in self.rules["own"] if one["title"] == title)
        )

    def job(self, kind="check", **more):
        return self.editor.job({"text": self.text, "kind": kind, **more}, "ja").run(60)

    def settle(self, *favourites):
        while (verdict := self.job())["verdict"] == "findings":
            answers = verdict["questions"][0]["answers"]
            liked = [one for card in favourites for one in answers if one["cards"] == [card]]
            self.text = [*liked, *answers][0]["text"]
        assert verdict["verdict"] == "proved"
        return self.text

    @property
    def rules(self):
        return self.editor.rules({"text": self.text}, "ja")["rules"]

    @property
    def own(self):
        return [one["title"] for one in self.rules["own"]]

    @property
    def choices(self):
        entries = (one for group in self.rules["groups"] for one in group["entries"])
        return {one["name"]: one.get("value", True) for one in entries if one.get("on", True)}

    @property
    def in_force(self):
        return sorted(line for line in self.text.split("\n") if line and not line.startswith("#~"))


def test_a_deleted_rule_takes_its_rulings_and_examples_along():
    player = Player(rest="use yoromeki, joker_second\nset jokers = 1\n")
    earlier = player.text
    player.edit("wins", title="三の逆転", card="S3", **{"with": ["SA"]})
    player.settle("S3")
    assert len(player.own) > 1 and "example" in player.text
    player.set("players", 4)
    assert "も、一緒に削除しました" in player.remove("三の逆転")
    player.set("players", 5)
    assert player.text == earlier


def test_a_ruling_goes_and_comes_back_with_its_option():
    player = Player()
    player.switch("yoromeki")
    player.switch("joker_beats_speculation")
    settled, rulings = player.settle("HQ"), player.own
    assert rulings == ["よろめき優先"]
    for away, back in (
        (lambda: player.switch("yoromeki", False), lambda: player.switch("yoromeki")),
        (lambda: player.set("jokers", 0), lambda: player.set("jokers", 1)),
        (lambda: player.edit("house", house="simple"), lambda: player.edit("house", house="catalogue")),
    ):
        assert "「よろめき優先」はいったん外しました" in away()
        assert player.own == [] and "example" not in "".join(player.in_force)
        assert player.job()["verdict"] == "proved"
        assert "「よろめき優先」を元に戻しました" in back()
        assert player.own == rulings and player.job()["verdict"] == "proved"
        assert player.text.count("\nexample") == settled.count("\nexample") == 1


def test_other_players_keep_a_ruling_and_not_its_example():
    player = Player(rest="use yoromeki, joker_beats_speculation\nset jokers = 1\n")
    settled = player.settle("HQ")
    player.set("players", 4)
    assert player.own == ["よろめき優先"] and "\nexample" not in player.text
    player.set("players", 5)
    assert player.text == settled


def test_a_ruling_of_the_release_before_goes_with_its_option_too():
    ruling = 'ruling first "先": yoromeki overrides speculation\n'
    example = 'example "x": use yoromeki trump S, trick 2: H7 H5 H9 HQ SA -> HQ\n'
    player = Player("as_told", f"use yoromeki\n{ruling}{example}")
    player.switch("yoromeki", False)
    assert player.in_force == ['ruleset "うち" extends as_told']
    player.switch("yoromeki")
    assert player.own == ["先"] and "\nexample" in player.text


def test_a_rule_that_cannot_apply_rests():
    player = Player(rest="set jokers = 1, players = 4\n")
    player.edit("wins", title="道化", card="JK", **{"with": []})
    player.edit("ban", title="最後", card="SA", trick=12)
    player.set("jokers", 0)
    player.set("players", 5)
    assert player.own == []
    player.edit("wins", title="五枚", card="S3", **{"with": ["SA", "S4", "S5", "S6"]})
    player.set("players", 4)
    assert player.own == ["最後"]


@pytest.mark.parametrize(
    ("rest", "name"),
    [("", "later_joker_wins"), ("set jokers = 0\n", "joker_second"), ("", "spade_queen_avenges")],
)
def test_what_a_switch_brought_along_goes_with_it(rest, name):
    player = Player(rest=f"use same_two\n{rest}")
    earlier = player.text
    assert player.switch(name)
    assert player.switch(name, False) and player.text == earlier


def test_what_was_brought_along_stays_while_another_needs_it():
    player = Player()
    for name in ("joker_second", "free_joker"):
        player.switch(name)
    player.switch("joker_second", False)
    assert player.choices["jokers"] == 1
    player.switch("free_joker", False)
    assert player.choices["jokers"] == 0


@pytest.mark.parametrize("house", shipped())
def test_another_house_and_back_changes_nothing(house):
    player = Player(rest="set players = 6\nset jokers = 3\nuse doyomeki\nuse same_two\nuse low_jacks\n")
    player.switch("ranked_jokers")
    earlier = player.text
    notices = player.edit("house", house=house)
    assert ("どよめき" in notices) == ("doyomeki" not in player.choices)
    player.edit("house", house="catalogue")
    assert player.text == earlier


def test_an_answer_that_leaves_a_rule_no_trick_is_told():
    player = Player("as_told", "use yoromeki\n")
    verdict = player.job()
    question = next(one for one in verdict["questions"] if one["table"] and len(one["answers"]) == 2)
    for card, count in (("HQ", 0), ("SA", 1)):
        player.text = next(one["text"] for one in question["answers"] if one["cards"] == [card])
        for games in (verdict["games"], []):
            warnings = [one["words"] for one in player.job(games=games)["warnings"]]
            assert sum("「よろめき」で勝つことは、決してありません" in one for one in warnings) == count


def test_the_warning_points_at_the_priority_that_is_to_blame():
    rules = "rule a: SA wins overrides yoromeki\nrule b: H2 wins when SA not in trick overrides yoromeki\n"
    (warning,) = Player("standard", "use yoromeki\n" + rules).job()["warnings"]
    assert warning["line"] == 3


def test_taking_back_an_answer_that_others_imply_names_them():
    rules = "".join(f"rule {name}: {name[1:]} wins overrides speculation\n" for name in ("xH2", "xH3", "xH4"))
    rulings = {"甲": "xH2 overrides xH3", "乙": "xH3 overrides xH4", "丙": "xH2 overrides xH4"}
    player = Player(
        "simple", rules + "".join(f'ruling {name} "{name}": {one}\n' for name, one in rulings.items())
    )
    assert "「甲」と「乙」から同じ答え" in player.remove("丙").replace("、「乙」", "と「乙」")
    assert player.remove("甲") == ""


@pytest.mark.parametrize("seed", [16, *(pytest.param(one, marks=SLOW) for one in range(4))])
def test_random_changes_are_undone_by_their_opposites(seed):
    chance = random.Random(seed)
    player = Player(chance.choice(["catalogue", "catalogue", "low_joker", "quiet_ends"]))
    names = [one["name"] for group in player.rules["groups"] for one in group["entries"] if "on" in one]
    for _ in range(6):
        before, name = player.choices, chance.choice(names)
        player.switch(name, name not in before)
        assert (name in player.choices) != (name in before)
        if name not in before:
            after = player.text
            player.switch(name, False)
            assert player.choices == before, after
            player.text = after
    player.settle()
    before, house = (player.choices, player.own), player.rules["house"]
    for name, value in (("players", 7), ("jokers", 0), ("jokers", 3)):
        player.set(name, value)
        player.set(name, before[0][name])
        assert (player.choices, player.own) == before
    player.edit("house", house=chance.choice(list(shipped())))
    player.edit("house", house=house)
    assert (player.choices, player.own) == before


def read_by_a_player(reply):
    """Every text of a reply but the file's own, and the fields that only the page's code reads."""
    if isinstance(reply, dict):
        hidden = ("text", "file", "help", "games", "tone", "verdict", "card", "cards", "hand", "kitty")
        return [words for key, one in reply.items() if key not in hidden for words in read_by_a_player(one)]
    if isinstance(reply, list):
        return [words for one in reply for words in read_by_a_player(one)]
    return [reply] if isinstance(reply, str) else []


@pytest.mark.parametrize(
    ("parent", "rest"),
    [
        pytest.param(
            "as_told",
            "use yoromeki, joker_second, napoleon_betrayal, joker_calls_suit set jokers = 2",
            marks=SLOW,
        ),
        (
            "simple_as_told",
            'example "例": trick 2: S2 S3 S4 S5 -> S2 example "手": hand S2 -> legal_cards == none',
        ),
        (
            "catalogue",
            "use adjutant_go drop no_declarations",
        ),
        ("simple", "always 約束: winner != S2"),
        pytest.param("spade_call", "", marks=SLOW),
    ],
)
def test_a_japanese_reader_meets_no_code(parent, rest):
    player = Player(parent, rest)
    other = {
        "text": 'ruleset "よそ" extends catalogue use adjutant_betrayal, poor_hand_redeal, only_suit_at_ends'
    }
    trick = {
        "trump": "H",
        "trick": 1,
        "cards": ["S2", "SA", "HQ", "S4", "S5"][: 4 + ("simple" not in parent)],
    }
    replies = [player.job(), player.editor.judge({"text": player.text, "trick": trick}, "ja")]
    replies.append(player.editor.contrast({"text": player.text, "other": other}, "ja"))
    replies += [player.job("compare", other=other)] if parent == "spade_call" else []
    draft = re.search(r'<section id="draft">(.*?)</section>|$', player.job("preview")["book"], re.DOTALL)[1]
    replies.append(re.sub("<[^>]*>", "", draft or ""))
    assert bool(draft) == (replies[0]["verdict"] != "proved")
    assert len(words := read_by_a_player(replies)) > 10
    assert [one for one in words if CODE.search(one)] == []


def test_a_comparison_leaves_out_rulings_on_rules_that_are_off():
    rows = Editor().contrast({"text": 'ruleset "" extends standard', "house": "as_told"}, "ja")["rows"]
    assert ["全員パスは配り直し", "あり", "なし"] in rows and "よろめき" not in str(rows)


def test_a_comparison_starts_with_what_differs_under_the_houses_names():
    player, other = (
        Player(rest="use yoromeki set jokers = 1"),
        'ruleset "よそ" extends catalogue use same_two',
    )
    assert player.editor.contrast({"text": player.text, "other": {"text": other}}, "ja") == {
        "names": ["うち", "よそ"],
        "rows": [
            ["ジョーカーの枚数", "1", "0"],
            ["よろめき", "あり", "なし"],
            ["セイムツー", "なし", "あり"],
        ],
    }
