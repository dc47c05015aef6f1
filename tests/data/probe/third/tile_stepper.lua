-- Tile stepper
-- One line a frame on standard input: dt, then the keys that are down.

local TILE, STEP_TIME = 32, 0.3
local hero = { col = 3, row = 3, dx = 0, dy = 0, t = 0 }

local function choose(keys)
  hero.dx = (keys.right and 1 or 0) - (keys.left and 1 or 0)
  hero.dy = hero.dx == 0 and (keys.down and 1 or 0) - (keys.up and 1 or 0) or 0
  return hero.dx ~= 0 or hero.dy ~= 0
end

local function update(dt, keys)
  if hero.dx == 0 and hero.dy == 0 and not choose(keys) then return end
  hero.t = hero.t + dt / STEP_TIME
  while hero.t >= 1 do
    hero.col, hero.row = hero.col + hero.dx, hero.row + hero.dy
    hero.t = choose(keys) and hero.t - 1 or 0
  end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  local x = (hero.col + hero.dx * hero.t) * TILE
  local y = (hero.row + hero.dy * hero.t) * TILE
  print(string.format("x:%d y:%d", math.floor(x), math.floor(y)))
end
