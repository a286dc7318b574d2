// Runs a script on an engine, as `run_python` in ../engines.py does. Each line is a letter and some JSON:
// a Request, the Seed of a game, a Move, or the End of that game.
#include <stdio.h>
#include <stdlib.h>

#include "engine.h"

static char line[1 << 19], json[1 << 19];
static yoro_game game, before, fitted;
static yoro_view view;
static yoro_move moves[YORO_MOST_LEGAL];

static void must(bool holds, const char *what) {
    if (!holds) fprintf(stderr, "%s: %s", what, line), exit(1);
}

static void print_seat(const char *field, int seat) {
    if (seat < 0) printf(", \"%s\": null", field);
    else printf(", \"%s\": %d", field, seat);
}

// Returns the listed move that is spelt so, if there is one.
static const yoro_move *print_legal(const char *spelt) {
    const yoro_move *found = NULL;
    printf("[");
    for (int place = 0, count = yoro_legal_moves(&game, moves); place < count; place++) {
        const size_t length = yoro_move_json(moves[place], json, sizeof json);
        printf("%s%s", place ? ", " : "", json);
        if (!strncmp(json, spelt, length)) found = &moves[place];
    }
    printf("]");
    return found;
}

static void make(const char *spelt, int index) {
    yoro_error error;
    if (index % 7 == 0) {
        yoro_record_json(&game, json, sizeof json);
        must(yoro_from_record(&game, json, &error), error.message);
    }
    before = game;
    printf("{\"legal\": ");
    const yoro_move *listed = print_legal(spelt);
    print_seat("turn", yoro_turn(&game));
    print_seat("winning", yoro_winning(&game));
    printf(", \"due\": \"%s\", \"refused\": ", YORO_KIND_NAMES[yoro_min(yoro_due(&game), YORO_SAY)]);
    if (listed ? yoro_apply(&game, *listed, &error) : yoro_apply_json(&game, spelt, &error)) {
        printf("null");
    } else {
        must(error.kind == YORO_ILLEGAL, error.message);
        printf("[");
        for (int one = 0; one < error.rules.count; one++) printf("%s\"%s\"", one ? ", " : "", yoro_rule(error.rules.places[one])->name);
        printf("]");
    }
    yoro_view_of(&before, index % YORO_PLAYERS, &view);
    yoro_view_json(&view, json, sizeof json);
    printf(", \"view\": %s", json);
    if (index % 11 == 3) {
        must(yoro_from_view(&fitted, &view, (uint32_t)index, &error), "no game fits");
        yoro_record_json(&fitted, json, sizeof json);
        printf(", \"fitted\": %s", json);
    }
    puts("}");
}

int main(void) {
    for (int index = 0; fgets(line, sizeof line, stdin);) {
        if (line[0] == 'R') yoro_answer(line + 1, json, sizeof json), puts(json);
        if (line[0] == 'S') yoro_from_seed(&game, (uint32_t)strtoul(line + 1, NULL, 10)), index = 0;
        if (line[0] == 'M') make(line + 1, index++);
        if (line[0] != 'E') continue;
        yoro_record_json(&game, json, sizeof json);
        printf("{\"record\": %s", json);
        yoro_result_json(&game, json, sizeof json);
        printf(", \"result\": %s, \"left\": ", json);
        print_legal("");
        puts("}");
    }
    return 0;
}
