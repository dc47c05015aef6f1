#include "truearc_probe.h"

typedef struct {
    double x, y, vy;
} Player;

static void update(Player *player, double dt, bool right, bool thrust) {
    if (right) player->x += 180 * dt;
    if (thrust) player->vy += 900 * dt;
    player->y += player->vy * dt;
}

int main(void) {
    Player player = {100, 0, 0};
    for (truearc_frame frame = truearc_start(); truearc_next(&frame);) {
        update(&player, frame.dt, truearc_down(&frame, "right"), truearc_down(&frame, "space"));
        TRUEARC_FOLLOW(player.x);
        TRUEARC_FOLLOW(player.y);
    }
    return 0;
}
