-- Lift rider
-- One line a frame on standard input: dt, then the keys that are down.

local GRAVITY, JUMP, WALK = 800, 380, 80
local lift = { y = 0, speed = 45, top = 200 }
local rider = { x = 0, y = 0, vy = 0, riding = true }

local function update(dt, keys)
  local rise = math.min(lift.speed * dt, lift.top - lift.y)
  lift.y = lift.y + rise
  if keys.right then rider.x = rider.x + WALK * dt end
  if rider.riding and keys.jump then
    rider.vy, rider.riding = JUMP + rise / dt, false
  end
  if rider.riding then
    rider.y = rider.y + rise
  else
    rider.vy = rider.vy - GRAVITY * dt
    rider.y = rider.y + rider.vy * dt
    if rider.y <= lift.y then rider.y, rider.riding = lift.y, true end
  end
end

print("x\ty\tlift")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("%.2f\t%.2f\t%.2f", rider.x, rider.y, lift.y))
end
