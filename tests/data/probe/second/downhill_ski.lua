-- Downhill ski
-- One line a frame on standard input: dt, then the keys that are down.

local SLOPE_PULL, LIMIT, SCRUB = 9, 12, 0.06
local SLOPE = math.rad(25)
local skier = { x = 0, alt = 500, speed = 0 }

local function update(dt, keys)
  local pull = keys.tuck and SLOPE_PULL * 1.25 or SLOPE_PULL
  if keys.plough then pull = -4 end
  skier.speed = math.max(0, skier.speed + pull * dt)
  if skier.speed > LIMIT then
    skier.speed = skier.speed - SCRUB
  end
  skier.x = skier.x + math.cos(SLOPE) * skier.speed * dt
  skier.alt = skier.alt - math.sin(SLOPE) * skier.speed * dt
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  io.write(string.format("x=%.2f ", skier.x))
  io.write(string.format("alt=%.2f ", skier.alt))
  io.write(string.format("speed=%.2f\n", skier.speed))
end
