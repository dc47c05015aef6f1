-- Throttled shmup
-- One line a frame on standard input: dt, then the keys that are down.

local STEP = 1 / 50
local elapsed = 0
local ship = { x = 40, y = 400 }
local stars = 0

local function step(keys)
  local speed = keys.focus and 2 or 4
  if keys.left then ship.x = ship.x - speed end
  if keys.right then ship.x = ship.x + speed end
  if keys.up then ship.y = ship.y - speed end
  if keys.down then ship.y = ship.y + speed end
  stars = stars + 1.5
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  elapsed = elapsed + dt
  if elapsed > STEP then
    step(keys)
    elapsed = 0
  end
  print(string.format("x=%d y=%d stars=%.1f", ship.x, ship.y, stars))
end
