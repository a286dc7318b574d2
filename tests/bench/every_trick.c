/* What one would write without a solver: look at every ordered five-card trick of one rule set, for each of
 * five trumps, with and without the special cards, and count those that no single card wins. */
#include <stdio.h>

enum { DECK = 53, JOKER = 52, RANKS = 13, SEATS = 5, ACE_OF_SPADES = 12, QUEEN_OF_HEARTS = 23, JACK = 9 };

typedef unsigned long long Cards;
typedef struct { long visited, tied, places; } Tally;

static void rank_the_cards(int *power, int special, int trump, int led) {
  for (int card = 0; card < JOKER; card++) {
    int suit = card / RANKS, rank = card % RANKS;
    power[card] = suit == trump ? 30 + rank : suit == led ? 10 + rank : 0;
    if (special && rank == JACK && trump < 4 && (suit == trump || suit + trump == 3))
      power[card] = suit == trump ? 52 : 51;
  }
  power[JOKER] = 53;
  if (special) power[ACE_OF_SPADES] = 54;
}

static inline int larger(int one, int other) { return one > other ? one : other; }

/* The trick is tied if its first best card is not its last. */
static inline void judge(Tally *tally, const int *table, Cards held, const int *power, int special) {
  int led = table[0] / RANKS, two = held & ~(8191ULL << RANKS * led) ? -1 : RANKS * led;
  int toppler = special && held >> ACE_OF_SPADES & 1 ? QUEEN_OF_HEARTS : -1, first = 0, last = 0;
  for (int place = 0; place < SEATS; place++) {
    int card = table[place], worth = power[card];
    if (card == two) worth = 50;
    if (card == toppler) worth = 55;
    first = larger(first, worth << 3 | (7 - place)), last = larger(last, worth << 3 | place);
  }
  int taker = last & 7;
  tally->visited++, tally->tied += taker != 7 - (first & 7), tally->places += taker;
}

static void follow(Tally *tally, int lead, const int *power, int special) {
  for (int second = 0; second < DECK; second++)
    for (int third = 0; third < DECK; third++)
      for (int fourth = 0; fourth < DECK; fourth++) {
        Cards held = 1ULL << lead | 1ULL << second | 1ULL << third | 1ULL << fourth;
        if (__builtin_popcountll(held) < SEATS - 1) continue;
        for (int last = 0; last < DECK; last++)
          if (!(held >> last & 1))
            judge(tally, (int[]){lead, second, third, fourth, last}, held | 1ULL << last, power, special);
      }
}

int main(void) {
  Tally tally = {0};
  int power[DECK];
  for (int special = 0; special < 2; special++)
    for (int trump = 0; trump < 5; trump++)
      for (int lead = 0; lead < DECK; lead++) {
        rank_the_cards(power, special, trump, lead / RANKS);
        follow(&tally, lead, power, special);
      }
  printf("%ld tricks, %ld tied, %ld\n", tally.visited, tally.tied, tally.places);
}
