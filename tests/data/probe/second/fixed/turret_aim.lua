-- Turret aim
-- One line a frame on standard input: dt, then the keys that are down.

local target = { x = 300, y = 0, speed = 260 }
local turret = 0

local function shortest(a)
  return (a + math.pi) % (2 * math.pi) - math.pi
end

local function update(dt, keys)
  if keys.up then target.y = target.y - target.speed * dt end
  if keys.down then target.y = target.y + target.speed * dt end
  if keys.left then target.x = target.x - target.speed * dt end
  if keys.right then target.x = target.x + target.speed * dt end
  local diff = shortest(math.atan(target.y, target.x) - turret)
  turret = turret + diff * (1 - 0.95 ^ (60 * dt))
end

print("tower defence: aiming test")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("tx=%.1f ty=%.1f turret=%.3f", target.x, target.y, turret))
end
