#ifndef TRUEARC_GOLDEN_TYPES
#define TRUEARC_GOLDEN_TYPES
#include <stddef.h>
#include <string.h>

// A key of the scenario, such as "wall.0.normal", with either numbers or a text.
typedef struct truearc_key {
    const char *path;
    size_t count;
    double numbers[4];
    const char *text;
} truearc_key;

// What a body lacks is 0. In 2D the spin and the angle are the first of their arrays.
typedef struct truearc_state {
    double position[3], velocity[3], spin[3], orientation[4];
} truearc_state;

// With the state just after it. What it lacks is NULL, or -1.
typedef struct truearc_event {
    const char *kind;
    double t;
    int wall, obstacle, link;
    const char *body;
    truearc_state state;
    const char *other;
    truearc_state other_state;
} truearc_event;

// The value in row r and column c is rows[r * column_count + c].
typedef struct truearc_golden {
    const char *name;
    size_t key_count, column_count, row_count, event_count;
    const truearc_key *keys;
    const char *const *columns;
    const double *rows;
    const truearc_event *events;
} truearc_golden;

// NULL if the scenario leaves the key at its default.
static inline const truearc_key *truearc_find(const truearc_golden *golden, const char *path) {
    for (size_t i = 0; i < golden->key_count; i++) {
        if (strcmp(golden->keys[i].path, path) == 0) return &golden->keys[i];
    }
    return NULL;
}
#endif
