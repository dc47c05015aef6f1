-- Jelly platform
local STIFFNESS, DAMPING, WEIGHT = 30, 3.5, 900
local platform = { rest = 240, y = 240, vy = 0 }
local clock = 0

local function spring(p, load, dt)
  local force = -STIFFNESS * (p.y - p.rest) - DAMPING * p.vy + load
  p.vy = p.vy + force * dt
  p.y = p.y + p.vy * dt
end

local function update(dt, keys)
  clock = clock + dt
  spring(platform, keys.down and WEIGHT or 0, dt)
  platform.x = 300 + 80 * math.sin(clock * 1.5)
end

print("t,x,y")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("%.4f,%.3f,%.3f", clock, platform.x, platform.y))
end
