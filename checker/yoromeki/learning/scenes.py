"""An interview's question as a person sees it, and what the person's picks say."""

from collections.abc import Sequence
from typing import NamedTuple

from yoromeki import cards, fields
from yoromeki.conformance.replies import REPLY_FIELDS
from yoromeki.flow.moves import suit_words
from yoromeki.learning.interview import Answer
from yoromeki.learning.symbolic_replies import said_in
from yoromeki.messages import Text, catalogue
from yoromeki.model.definitions import Setting
from yoromeki.model.titles import title_of
from yoromeki.protocol.adapter import Json

_SIDES = ("napoleon", "allies")


def setting_question(setting: Setting) -> Text:
    name = setting.name if f"ask_{setting.name}" in catalogue("interview") else "setting"
    return Text(f"interview.ask_{name}", setting=title_of(setting))


class Scene(NamedTuple):
    request: Json
    tricks: int  # in a game

    @property
    def ask(self) -> str:
        return str(self.request["ask"])

    @property
    def question(self) -> Text:
        return Text(f"interview.ask_{self.ask}")

    @property
    def table(self) -> list[str]:
        return list(self.request.get("cards") or self.request.get("table") or ())

    @property
    def choices(self) -> list[str]:
        """Cards, or sides."""
        if self.ask == "legal":
            return [*map(cards.code, cards.as_held(sum(fields.some_cards(self.request["hand"], "hand"))))]
        return self.table if self.ask == "winner" else [*_SIDES]

    def words(self, choice: str) -> Text | str:
        return (
            Text(f"interview.won_{choice}")
            if choice in _SIDES
            else cards.show_card(fields.a_card(choice, "card"))
        )

    @property
    def notes(self) -> list[Text]:
        request = self.request
        if self.ask == "outcome":
            return [Text("interview.result", bid=request["bid"], points=request["points"])]
        number = request["trick"]
        key = "first_trick" if number == 1 else "last_trick" if number == self.tricks else "trick"
        trick = Text(f"interview.{key}", number=number)
        notes = [
            Text("interview.about", trump=suit_words(fields.a_suit(request["trump"], "trump")), trick=trick)
        ]
        if self.ask == "winner" and request.get("called") in self.table:
            notes.append(Text("interview.called", card=self.words(request["called"])))
        if named := request.get("named_suit"):
            notes.append(Text("interview.named", suit=suit_words(fields.a_suit(named, "named_suit"))))
        return notes + [Text("interview.to_lead")] * (not self.table)

    def answer(self, picks: Sequence[str]) -> Answer:
        """No pick is "don't know"."""
        if not picks:
            return Answer(self.request, None)
        (field,) = REPLY_FIELDS[self.ask]
        value = [*picks] if self.ask == "legal" else self.table.index(picks[0]) if self.table else picks[0]
        return Answer(self.request, said_in(self.request, {field: value}))

    def picks(self, answer: Answer) -> list[str]:
        value = answer.said[1] if answer.said else None
        if isinstance(value, int):
            return (
                [self.table[value]]
                if self.ask == "winner"
                else [one for one in self.choices if one in cards.codes(value)]
            )
        return [value] if value else []
