/* What one would write without a solver: look at every ordered five-card trick of one rule set, for each of
 * five trumps, with and without the special cards, and count those that no single card wins. */
#include <stdio.h>

enum { DECK = 53, JOKER = 52, RANKS = 13, SEATS = 5, ACE_OF_SPADES = 12, QUEEN_OF_HEARTS = 23, JACK = 9 };

static int power[DECK], table[SEATS], special;
static long visited, tied, places;

static void rank_the_cards(int trump, int led) {
  for (int card = 0; card < JOKER; card++) {
    int suit = card / RANKS, rank = card % RANKS;
    power[card] = suit == trump ? 30 + rank : suit == led ? 10 + rank : 0;
    if (special && rank == JACK && trump < 4 && (suit == trump || suit + trump == 3))
      power[card] = suit == trump ? 52 : 51;
  }
  power[JOKER] = 53;
  if (special) power[ACE_OF_SPADES] = 54;
}

static inline void judge(unsigned long long held) {
  int led = table[0] / RANKS, same_suit = !(held & ~(8191ULL << RANKS * led));
  int toppled = special && held >> ACE_OF_SPADES & 1, top = -1, at_top = 0, taker = 0;
  for (int place = 0; place < SEATS; place++) {
    int card = table[place];
    int worth = toppled && card == QUEEN_OF_HEARTS ? 55 : same_suit && card % RANKS == 0 ? 50 : power[card];
    at_top = worth > top ? 1 : at_top + (worth == top);
    if (worth > top) top = worth, taker = place;
  }
  visited++, tied += at_top > 1, places += taker;
}

static void follow(int place, unsigned long long held) {
  for (int card = 0; card < DECK; card++) {
    if (held >> card & 1) continue;
    table[place] = card;
    if (place == SEATS - 1) judge(held | 1ULL << card);
    else follow(place + 1, held | 1ULL << card);
  }
}

int main(void) {
  for (special = 0; special < 2; special++)
    for (int trump = 0; trump < 5; trump++)
      for (table[0] = 0; table[0] < DECK; table[0]++) {
        rank_the_cards(trump, table[0] / RANKS);
        follow(1, 1ULL << table[0]);
      }
  printf("%ld tricks, %ld tied, %ld\n", visited, tied, places);
}
