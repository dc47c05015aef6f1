-- Monster truck
-- One line a frame on standard input: dt, then the keys that are down.

local MASS, STIFFNESS, DAMPER = 20, 60000, 500
local RIDE = 0.8
local truck = { x = 0, speed = 0, y = RIDE, vy = 0 }

local function ground(x)
  return x > 3 and 0.25 * (1 - math.cos((x - 3) * 0.8)) or 0
end

local function suspension(h)
  local force = STIFFNESS * (ground(truck.x) + RIDE - truck.y) - DAMPER * truck.vy
  truck.vy = truck.vy + force / MASS * h
  truck.y = truck.y + truck.vy * h
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  truck.speed = math.max(0, math.min(7, truck.speed + (keys.gas and 6 or -3) * dt))
  truck.x = truck.x + truck.speed * dt
  suspension(dt)
  print(string.format("x=%.3f body_y=%.3f", truck.x, truck.y))
end
