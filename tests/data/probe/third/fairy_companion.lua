-- Fairy companion
-- One line a frame on standard input: dt, then the keys that are down.

local hero = { x = 100, y = 300 }
local fairy = { x = 80, y = 270 }
local time = 0
local SPEED, LEFT_AFTER_A_SECOND = 190, 0.02

local function follow(dt)
  local t = 1 - LEFT_AFTER_A_SECOND ^ dt
  local gx = hero.x - 20
  local gy = hero.y - 30 + 6 * math.sin(time * 4)
  fairy.x = fairy.x + (gx - fairy.x) * t
  fairy.y = fairy.y + (gy - fairy.y) * t
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  time = time + dt
  if keys.right then hero.x = hero.x + SPEED * dt end
  if keys.left then hero.x = hero.x - SPEED * dt end
  if keys.up then hero.y = hero.y - SPEED * dt end
  if keys.down then hero.y = hero.y + SPEED * dt end
  follow(dt)
  print(string.format("hero(%.1f, %.1f) fairy(%.1f, %.1f)", hero.x, hero.y, fairy.x, fairy.y))
end
