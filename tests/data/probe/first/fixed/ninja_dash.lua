-- Ninja dash
local RUN, ACCEL, DASH_SPEED = 110, 800, 420
local p = { x = 16, vx = 0, dash = 0, facing = 1, cooldown = 0 }

local function approach(v, target, amount)
  if v < target then return math.min(v + amount, target) end
  return math.max(v - amount, target)
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  local dir = (keys.right and 1 or 0) - (keys.left and 1 or 0)
  if dir ~= 0 then p.facing = dir end
  p.cooldown = math.max(0, p.cooldown - dt)
  if keys.dash and p.cooldown == 0 then
    p.dash = 0.3
    p.cooldown = 1
    print("whoosh!")
  end
  if p.dash > 1e-9 then
    p.dash = p.dash - dt
    p.vx = p.facing * DASH_SPEED
  else
    p.vx = approach(p.vx, dir * RUN, ACCEL * dt)
  end
  p.x = p.x + p.vx * dt
  print(("x=%.3f vx=%.3f"):format(p.x, p.vx))
end
