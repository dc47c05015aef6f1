-- Rope swing
-- One line a frame on standard input: dt, then the keys that are down.

local GRAVITY, LENGTH, PUMP, DAMP = 900, 220, 2.2, 0.25
local anchor = { x = 400, y = 60 }
local angle, omega = 0, 0

local function update(dt, keys)
  local alpha = -GRAVITY / LENGTH * math.sin(angle) - DAMP * omega
  if keys.right then alpha = alpha + PUMP end
  if keys.left then alpha = alpha - PUMP end
  omega = omega + alpha * dt
  angle = angle + omega * dt
end

local function position()
  return anchor.x + LENGTH * math.sin(angle), anchor.y + LENGTH * math.cos(angle)
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  local x, y = position()
  print(string.format("(%.2f, %.2f)", x, y))
end
