"""A key press always means the card that was read."""

import pytest

from jamtui.ui.live.choice import Choice
from tests.support.views import card, view


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def choice(clock):
    choice = Choice(clock)
    choice.update(view())
    choice.update(view(card(1), card(2), card(3)))
    return choice


def test_the_very_first_card_can_be_accepted_at_once(choice):
    assert (choice.selected, choice.was_read) == (1, True)


def test_in_ask_the_selection_keeps_its_card_wherever_that_moves(choice):
    choice.step(1)
    choice.update(view(card(7), card(1), card(3), card(2)))
    assert (choice.selected, choice.was_read) == (2, True)


def test_a_withdrawn_card_keeps_the_selection_and_cannot_be_decided(choice):
    choice.update(view(card(1, withdrawn=True), card(2)))
    assert (choice.selected, choice.open_card) == (1, None)


def test_stepping_passes_over_withdrawn_cards_and_goes_round(choice):
    choice.update(view(card(1), card(2, withdrawn=True), card(3)))
    choice.step(1)
    assert choice.selected == 3
    choice.step(1)
    assert choice.selected == 1


@pytest.mark.parametrize("between", [[], [view()]])
def test_a_card_that_takes_the_selection_by_itself_waits_400_ms(choice, clock, between):
    for shown in (*between, view(card(8), card(9))):
        choice.update(shown)
    clock.now += 0.39
    assert (choice.selected, choice.was_read) == (8, False)
    clock.now += 0.02
    assert choice.was_read


def test_choosing_by_hand_ends_the_wait(choice):
    choice.update(view(card(8), card(9)))
    choice.step(1)
    assert (choice.selected, choice.was_read) == (9, True)


def test_the_card_after_ones_own_decision_needs_no_wait(choice):
    choice.decide(1, accepted=True)
    choice.update(view(card(4), card(5)))
    assert (choice.selected, choice.was_read) == (4, True)


def test_a_card_is_decided_only_once_however_slow_the_engine(choice):
    choice.decide(1, accepted=True)
    choice.update(view(card(1), card(2), card(3), bpm=140))
    assert (choice.selected, choice.open_card) == (1, None)


@pytest.mark.parametrize("left", [(), (card(2, withdrawn=True),)])
def test_a_rejection_moves_on_to_the_card_below(choice, left):
    choice.step(1)
    choice.decide(2, accepted=False)
    choice.update(view(card(1), *left, card(3)))
    assert (choice.selected, choice.was_read) == (3, True)


def test_in_auto_it_follows_the_countdown_until_the_performer_chooses(choice):
    cards = (card(1), card(2), card(3))
    choice.update(view(*cards, mode="auto", countdown=(2, 44)))
    assert (choice.selected, choice.was_read) == (2, False)
    choice.step(1)
    choice.update(view(*cards, mode="auto", countdown=(1, 44)))
    assert choice.selected == 3
