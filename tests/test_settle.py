"""Questions, answers and the `settle` command."""

import io
import os
import random
import signal
import subprocess
import sys

import pytest

from helpers import posix_only, run
from settling import draft_of, report_of, settle_at_random, settle_seed
from yoromeki.settle.questions import new_lines, question_of

FRIDAY = """# friday.yoro
ruleset "Friday club" extends standard

use yoromeki, same_two, joker_second
set jokers = 1

rule doyomeki "どよめき":
  en "The queen of diamonds takes a trick that holds the trump jack."
  ♦Q wins when trump_jack in trick   # no rank against the joker
  overrides trump_jack

example "the queen topples the jack":
  trump ♥, trick 3: ♦5 ♥J ♦Q ♦9 ♦3 -> ♦Q
"""
NO_JOKER_OPENING = """ruleset "No joker opening" extends standard
use opening_trump_ban, joker_second
set jokers = 1
rule no_opening_joker:
  must not play jokers when leading and trick_number == 1
  overrides any_card
"""
SIMPLE = 'ruleset "練習" extends simple_as_told  # 四人\n'
HEARTS = SIMPLE.replace("_as_told", "") + "rule queen: HQ wins when speculation in trick\n"


def settle(path, typed, monkeypatch, *flags, lang="en"):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed) if isinstance(typed, str) else typed)
    return run("settle", path, *flags, lang=lang)


def house(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "house.yoro"
    path.write_bytes(text.encode(encoding))
    return path


def first_question(text, kind=None):
    draft = draft_of(text)
    finding = next(one for one in report_of(draft).findings if kind in (None, one.kind))
    return draft, question_of(draft, finding)


def written(draft, answer):
    return [line.strip() for line in new_lines(draft, answer.draft)]


@pytest.mark.parametrize("seed", [0, 3, 5])
def test_any_answers_prove_a_house_that_extends_as_told(seed):
    outcome = settle_seed(seed)
    assert outcome.verdict == "proved"
    assert set(outcome.without_example) <= {"Leave it as it is"}, "only a waiver has no example"


@pytest.mark.parametrize(
    "text",
    [
        FRIDAY,
        NO_JOKER_OPENING,
        SIMPLE,
        'ruleset "" extends catalogue use discards_to_napoleon, discards_to_nobody',
        'ruleset "" extends catalogue use ace_holder_must_play, first_speaker_must_play',
        'ruleset "" extends catalogue use doyomeki, hunting_jack',
        'ruleset "" extends catalogue use flat_stakes set players = 4',
        'ruleset "" extends simple drop any_card, any_pass, seat_order, napoleon_leads, play_to_the_end',
        'ruleset "" extends simple rule kings_win: kings wins overrides speculation',
        'ruleset "" extends simple possible never: count(trick & aces) == 5',
        'ruleset "" extends simple option a { replace let speculation = HA } '
        "option b { replace let speculation = DA } use a, b",
    ],
    ids=lambda text: text.split("\n")[0][-40:],
)
def test_every_kind_of_finding_can_be_settled(text):
    outcome = settle_at_random(draft_of(text), random.Random(1))
    assert outcome.answers
    assert outcome.verdict == "proved"


def test_a_standing_card_takes_one_priority_and_the_position_as_an_example():
    draft, question = first_question(HEARTS)
    assert question.words.say("ja") == "どのカードの勝ちにしますか？"
    answer = next(one for one in question.answers if one.words.say("en") == "♥Q wins")
    head, english, claim, _, title, case = written(draft, answer)
    assert head == "ruling queen_first:  # goes with: extends simple, rule queen"
    assert claim == "queen overrides speculation"
    assert english == 'en "“Queen” takes priority over “Speculation”."'
    # In Japanese the rule has only a number, which may shift. So the reading stands in.
    ruling = answer.draft.model.rules[-1]
    assert answer.draft.reader.sentence(ruling).say("ja").startswith("「独自ルール1」は")
    assert title == 'example "♥Q wins":  # goes with: rule queen_first, players 4' and case.endswith("-> ♥Q")
    assert report_of(answer.draft).verdict == "proved"


def test_a_card_that_a_priority_could_not_raise_gets_a_conditional_rule():
    text = HEARTS.replace("in trick", "in trick and lead == DK and DA in trick")
    draft, question = first_question(text)
    answer = next(one for one in question.answers if one.words.say("en") == "♦A wins")
    claim = "highest(suit_led) wins when queen applies and speculation applies and highest_of_suit applies"
    assert written(draft, answer)[2:4] == [claim, "overrides queen, speculation"]
    untouched = 'example "elsewhere": trick 2: DK DA SA H2 -> SA'
    assert report_of(answer.draft.adding(untouched)).verdict == "proved"


def test_an_answer_never_breaks_an_example():
    """Barring the ace from above would also silence the rule that waits for it."""
    text = f"""{SIMPLE.replace("_as_told", "")}
        rule weak_ace: SA cannot win when lead == HA
        rule avenger: HK wins when speculation applies overrides speculation, weak_ace
        example "the king avenges": trick 2: HA H2 SA HK -> HK"""
    draft, question = first_question(text)
    assert not draft.failures
    assert len(question.answers) >= 2
    for answer in question.answers:
        assert not answer.draft.failures
        assert "weak_ace overrides speculation" not in written(draft, answer)


def test_a_stuck_lead_asks_which_rule_gives_way():
    draft, question = first_question(NO_JOKER_OPENING)
    assert question.words.say("en") == "What may be played?"
    answer = next(one for one in question.answers if one.words.say("en") == "JK may be played")
    assert "must not play jokers if possible when leading and trick_number == 1" in written(draft, answer)
    assert written(draft, answer)[-1].endswith("-> legal_cards == JK")


def test_a_broken_example_is_corrected_or_set_aside():
    start = 'ruleset "" extends simple\n'
    _, question = first_question(f'{start}example "H2 wins":\n  trick 2: H2 H3 H4 H5 -> H2 # why\n')
    assert [answer.draft.text.removeprefix(start) for answer in question.answers] == [
        'example "♥5 wins":\n  trick 2: H2 H3 H4 H5 -> ♥5 # why\n',
        '# example "H2 wins":\n#   trick 2: H2 H3 H4 H5 -> H2 # why\n',
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_the_command_only_adds_to_the_file(tmp_path, monkeypatch, encoding):
    path = house(tmp_path, f"{HEARTS}# うちのルール\n".replace("\n", "\r\n"), encoding)
    before = path.read_bytes()
    result = settle(path, "ハートのＱ\n", monkeypatch, lang="ja")
    assert result.status == 0 and "どのカードの勝ちにしますか？" in result.out
    assert path.read_bytes().startswith(before)
    added = path.read_bytes().decode(encoding)
    assert added.count("\n") == added.count("\r\n") and "?" not in added
    assert added.endswith("-> ♥Q\r\n" if encoding.startswith("utf") else "-> ハートのQ\r\n")
    assert run("check", path).status == 0


def test_the_end_of_input_keeps_the_answers_so_far(tmp_path, monkeypatch):
    path = house(tmp_path, SIMPLE)
    result = settle(path, "0\nnonsense\n\n１\n", monkeypatch)
    assert result.status == 1 and result.out.count("Type a number") == 3 and "Not settled yet" in result.out
    assert "all_pass is redeal" in path.read_text(encoding="utf-8")
    assert settle(path, "3\n", monkeypatch).status == 0
    assert "outcome is draw" in path.read_text(encoding="utf-8")
    settled = path.read_bytes()
    assert settle(path, "", monkeypatch).status == 0 and path.read_bytes() == settled


@posix_only
def test_ctrl_c_keeps_the_answers_so_far(tmp_path):
    path = house(tmp_path, SIMPLE)
    command = [sys.executable, "-m", "yoromeki", "settle", path, "--lang", "en"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, encoding="utf-8") as process:
        print("1", file=process.stdin, flush=True)
        assert any("Who has won?" in line for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130 and "Traceback" not in process.stderr.read()
    assert "all_pass is redeal" in path.read_text(encoding="utf-8")
    assert os.listdir(tmp_path) == [path.name]


def test_a_file_changed_meanwhile_is_read_again(tmp_path, monkeypatch):
    path = house(tmp_path, HEARTS)

    class EditsBeforeAnswering(io.StringIO):
        def readline(self):
            if not self.tell():
                path.write_text(HEARTS + "# from an editor\n", encoding="utf-8")
            return super().readline()

    result = settle(path, EditsBeforeAnswering("SA\nHQ\n"), monkeypatch)
    assert result.status == 0 and "was changed meanwhile" in result.out
    text = path.read_text(encoding="utf-8")
    assert "# from an editor" in text and "queen overrides" in text and "speculation overrides" not in text


def test_an_example_names_the_options_of_the_command_line(tmp_path, monkeypatch):
    path = house(tmp_path, 'ruleset "" extends simple option queen { rule queen: HQ wins when SA in trick }')
    assert settle(path, "HQ\n", monkeypatch, "--use", "queen").status == 0
    assert "  use queen\n" in path.read_text(encoding="utf-8")
    assert run("check", path).status == 0


def test_a_fault_in_a_parent_is_reported_and_left(tmp_path, monkeypatch):
    parent = 'ruleset "" extends simple example "x": trick 2: H2 H3 H4 H5 -> H2'
    (tmp_path / "club.yoro").write_text(parent)
    result = settle(house(tmp_path, 'ruleset "" extends club'), "1\n", monkeypatch)
    assert result.status == 1 and "does not hold" in result.out
    assert (tmp_path / "club.yoro").read_text() == parent


def test_bad_input_is_refused(tmp_path, monkeypatch):
    shipped = settle("as_told", "1\n", monkeypatch)
    assert shipped.status == 2 and "extends as_told" in shipped.err
    assert settle(tmp_path / "missing.yoro", "", monkeypatch).status == 2
    assert settle(house(tmp_path, "rules"), "", monkeypatch).status == 2
