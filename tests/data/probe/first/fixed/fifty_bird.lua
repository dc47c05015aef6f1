-- Fifty bird
local GRAVITY = 10
local FLAP = -270
local SCROLL_SPEED = 60
local GROUND = 480
local bird = { y = 120, dy = 0 }
local scroll = 0
local wasDown = false

local function update(dt, keys)
  scroll = scroll + SCROLL_SPEED * dt
  if keys.space and not wasDown then
    bird.dy = FLAP
  end
  wasDown = keys.space
  bird.dy = bird.dy + GRAVITY * 60 * dt
  bird.y = bird.y + bird.dy * dt
  if bird.y > GROUND then
    bird.y, bird.dy = GROUND, 0
  end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("scroll: %.2f  y: %.2f  dy: %.2f", scroll, bird.y, bird.dy))
end
