// Lets `truearc probe` step a game in C99 or C++.
// First: include this file, put the loop from its opening comment in main, and build the game
// Run: truearc probe --key right@0.25-1.5 --key jump@0.5-0.75 -- ./game
//
// The loop goes before the window opens. It is skipped unless the probe runs the game, and it ends
// the program after the last frame.
//
//     for (truearc_frame frame = truearc_start(); truearc_next(&frame);) {
//         update(&player, frame.dt, truearc_down(&frame, "right"), truearc_down(&frame, "jump"));
//         TRUEARC_FOLLOW(player.x);
//         TRUEARC_FOLLOW(player.y);
//     }

#ifndef TRUEARC_PROBE_H
#define TRUEARC_PROBE_H

#include <ctype.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Prints a number, with the expression as its label.
#define TRUEARC_FOLLOW(number) truearc_follow(#number, (double)(number))

typedef struct {
    double dt; // In seconds.
    bool is_probed, has_begun;
    char line[4096];
} truearc_frame;

static inline truearc_frame truearc_start(void) {
    truearc_frame frame = {0, getenv("TRUEARC_HZ") != NULL, false, ""};
    if (frame.is_probed) {
        srand(1);
        setlocale(LC_NUMERIC, "C"); // Some locales have a decimal comma.
    }
    return frame;
}

// Ends the last frame's line of numbers, and reads the next frame.
static inline bool truearc_next(truearc_frame *frame) {
    if (!frame->is_probed) return false;
    if (frame->has_begun) putchar('\n');
    if (!fgets(frame->line, sizeof frame->line, stdin)) exit(0);
    if (!strchr(frame->line, '\n') && !feof(stdin)) {
        fputs("truearc_probe.h: the names of a frame's keys are too long\n", stderr);
        exit(1);
    }
    frame->has_begun = true;
    frame->dt = strtod(frame->line, NULL);
    return true;
}

static inline bool truearc_down(const truearc_frame *frame, const char *key) {
    for (const char *space = strchr(frame->line, ' '); space; space = strchr(space + 1, ' ')) {
        size_t length = strcspn(space + 1, " \r\n");
        if (length == strlen(key) && strncmp(space + 1, key, length) == 0) return true;
    }
    return false;
}

// `ships[0]->x()` is labelled `ships0.x`.
static inline void truearc_follow(const char *label, double number) {
    for (const char *it = label; *it; it++) {
        if (isalnum((unsigned char)*it) || *it == '_' || *it == '.') putchar(*it);
        if (*it == '>') putchar('.');
    }
    printf("=%.17g ", number);
}

#endif
