-- Kart brakes
-- One line a frame on standard input: dt, then the keys that are down.

local ACCEL, BRAKE, COAST, TOP = 14, 0.3, 2, 22
local kart = { dist = 0, speed = 0 }

local function update(dt, keys)
  if keys.gas then
    kart.speed = math.min(TOP, kart.speed + ACCEL * dt)
  elseif keys.brake then
    kart.speed = math.max(0, kart.speed - BRAKE)
  else
    kart.speed = math.max(0, kart.speed - COAST * dt)
  end
  kart.dist = kart.dist + kart.speed * dt
end

local function hud()
  return string.format("dist %.2f m, speed %.1f km/h", kart.dist, kart.speed * 3.6)
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(hud())
end
