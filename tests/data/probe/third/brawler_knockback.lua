-- Brawler knockback
-- One line a frame on standard input: dt, then the keys that are down.

local WALK, REACH, KNOCKBACK, SKID = 120, 60, 21000, 420
local hero = { x = 40, recover = 0 }
local enemy = { x = 180, vx = 0, hp = 30 }

local function update(dt, keys)
  hero.recover = hero.recover - dt
  if hero.recover <= 0 then
    if keys.right then hero.x = hero.x + WALK * dt end
    if keys.punch and enemy.x - hero.x < REACH then
      enemy.vx = KNOCKBACK * dt
      enemy.hp = enemy.hp - 5
      hero.recover = 0.4
    end
  end
  enemy.x = enemy.x + enemy.vx * dt
  enemy.vx = math.max(0, enemy.vx - SKID * dt)
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(("hero=%.0f enemy=%.0f hp=%d"):format(hero.x, enemy.x, enemy.hp))
end
