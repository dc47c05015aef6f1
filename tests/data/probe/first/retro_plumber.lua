-- Retro plumber
local TICK = 1 / 60
local acc = 0
local p = { x = 32, y = 192, vx = 0, vy = 0, grounded = true }

local function tick(keys)
  if keys.right then p.vx = p.vx + 0.22 end
  if keys.left then p.vx = p.vx - 0.22 end
  p.vx = p.vx * 0.9
  if keys.jump and p.grounded then p.vy = -5.5 end
  p.vy = math.min(p.vy + 0.22, 6)
  p.x, p.y = p.x + p.vx, p.y + p.vy
  p.grounded = p.y >= 192
  if p.grounded then p.y, p.vy = 192, 0 end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  acc = acc + dt
  while acc >= TICK do
    tick(keys)
    acc = acc - TICK
  end
  print(string.format("x=%.2f y=%.2f", p.x, p.y))
end
