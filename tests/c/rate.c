// Random whole games a second of CPU time. A redeal takes time and is not counted.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "engine.h"

int main(int count, char **arguments) {
    static yoro_game game;
    yoro_move moves[YORO_MOST_LEGAL];
    yoro_result result;
    uint64_t dice = 1;
    long whole = 0, won = 0;
    const clock_t start = clock();
    for (uint32_t seed = 0, games = count > 1 ? (uint32_t)atol(arguments[1]) : 1; seed < games; seed++) {
        yoro_from_seed(&game, seed);
        for (int legal; (legal = yoro_legal_moves(&game, moves)) > 0;) {
            dice = dice * 6364136223846793005u + 1442695040888963407u;
            if (!yoro_apply(&game, moves[(dice >> 32) * (uint64_t)legal >> 32], NULL)) return 1;
        }
        yoro_result_of(&game, &result);
        whole += result.outcome != YORO_REDEAL;
        won += result.points + result.scores[seed % YORO_PLAYERS];  // so that the result is not optimised away
    }
    printf("%f %ld\n", (double)whole * CLOCKS_PER_SEC / (double)(clock() - start), won);
    return 0;
}
