-- Pixel scroller
-- One line a frame on standard input: dt, then the keys that are down.

local SCROLL, WALK, SCREEN = 120, 170, 320
local camera = 0
local player = 100

local function scroll(dt)
  camera = camera + SCROLL * dt
end

local function walk(dt, keys)
  if keys.right then player = player + WALK * dt end
  if keys.left then player = player - WALK * dt end
  if player < camera - SCREEN then
    print("left behind")
  end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  scroll(dt)
  walk(dt, keys)
  print(string.format("player %.2f camera %.0f", player, camera))
end
