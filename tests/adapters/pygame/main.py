import random

import pygame


class Player:
    def __init__(self):
        self.position = pygame.Vector2(100 + random.random(), 300)
        self.dash_left = 0.0

    def update(self, dt):
        if pygame.key.get_pressed()[pygame.K_RIGHT]:
            self.position.x += 180 * dt
        if self.dash_left > 0:
            self.position.y -= 400 * dt
            self.dash_left -= dt


def main():
    pygame.init()
    screen = pygame.display.set_mode((800, 600))
    clock, player = pygame.time.Clock(), Player()
    while True:
        dt = clock.tick(60) / 1000
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                player.dash_left = 0.5
        player.update(dt)
        screen.fill("black")
        colour = ["red", "white"][pygame.time.get_ticks() // 100 % 2]
        pygame.draw.circle(screen, colour, player.position, 10)
        pygame.display.flip()


main()
