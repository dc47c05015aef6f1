// As C and as C++: steps a throw against its header, and prints the bits of every header in all.h.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "all.h"

static void print_numbers(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        if (bits != 0) printf("%016" PRIx64 "\n", bits);
    }
}

static void print_text(const char *text) {
    if (text == NULL) return;
    while (*text) printf("%02x", (unsigned char)*text++);
    printf("\n");
}

static void print_state(const truearc_state *state) {
    print_numbers(state->position, 3);
    print_numbers(state->velocity, 3);
    print_numbers(state->spin, 3);
    print_numbers(state->orientation, 4);
}

static void print_golden(const truearc_golden *golden) {
    print_text(golden->name);
    for (size_t i = 0; i < golden->key_count; i++) print_text(golden->keys[i].text);
    for (size_t i = 0; i < golden->key_count; i++) {
        print_numbers(golden->keys[i].numbers, golden->keys[i].count);
    }
    for (size_t i = 0; i < golden->column_count; i++) print_text(golden->columns[i]);
    print_numbers(golden->rows, golden->row_count * golden->column_count);
    for (size_t i = 0; i < golden->event_count; i++) {
        const truearc_event *event = &golden->events[i];
        print_text(event->kind);
        print_numbers(&event->t, 1);
        printf("%d %d %d\n", event->wall, event->obstacle, event->link);
        print_text(event->body);
        print_state(&event->state);
        print_text(event->other);
        print_state(&event->other_state);
    }
}

// The trapezoid rule is exact under gravity alone.
static int throw_follows(const truearc_golden *golden) {
    const double gravity = truearc_find(golden, "gravity")->numbers[1];
    const double dt = 1 / truearc_find(golden, "hz")->numbers[0];
    double y = golden->rows[2], vy = golden->rows[4];
    for (size_t row = 1; row < golden->row_count; row++) {
        y += (vy + gravity * dt / 2) * dt;
        vy += gravity * dt;
        if (fabs(y - golden->rows[row * golden->column_count + 2]) > 1e-10) return 0;
    }
    return golden->row_count > 1 && truearc_find(golden, "drag.law") == NULL;
}

int main(void) {
    for (size_t i = 0; i < sizeof ALL / sizeof ALL[0]; i++) print_golden(ALL[i]);
    return throw_follows(&golden_vacuum) ? 0 : 1;
}
