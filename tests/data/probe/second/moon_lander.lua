-- Moon lander
-- One line a frame on standard input: dt, then the keys that are down.

local GRAVITY, THRUST, SPIN, BURN = 25, 60, 0.9, 0.25
local lander = { x = 200, y = 50, vx = 10, vy = 0, tilt = 0, fuel = 200 }

local function update(dt, keys)
  if keys.left then lander.tilt = lander.tilt - SPIN * dt end
  if keys.right then lander.tilt = lander.tilt + SPIN * dt end
  if keys.up and lander.fuel > 0 then
    lander.vx = lander.vx + math.sin(lander.tilt) * THRUST * dt
    lander.vy = lander.vy - math.cos(lander.tilt) * THRUST * dt
    lander.fuel = math.max(0, lander.fuel - BURN)
  end
  lander.vy = lander.vy + GRAVITY * dt
  lander.x = lander.x + lander.vx * dt
  lander.y = math.min(560, lander.y + lander.vy * dt)
end

print("x,y,fuel")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("%.3f,%.3f,%.2f", lander.x, lander.y, lander.fuel))
end
