-- Boomerang
-- One line a frame on standard input: dt, then the keys that are down.

local THROW, RETURN_PULL = 420, 400
local hunter = { x = 50, y = 100 }
local rang = { x = 50, y = 100, vx = 0, vy = 0, spin = 0, out = false }

local function fly(dt)
  local dx, dy = hunter.x - rang.x, hunter.y - rang.y
  local dist = math.max(30, math.sqrt(dx * dx + dy * dy))
  rang.vx = rang.vx + dx / dist * RETURN_PULL * dt
  rang.vy = rang.vy + dy / dist * RETURN_PULL * dt
  rang.x = rang.x + rang.vx * dt
  rang.y = rang.y + rang.vy * dt
  rang.spin = rang.spin + 12 * dt
end

local frame = 0
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  frame = frame + 1
  if keys.down then hunter.y = hunter.y + 110 * dt end
  if keys.throw and not rang.out then rang.vx, rang.out = THROW, true end
  if rang.out then fly(dt) end
  print(string.format("#%d x=%.2f y=%.2f spin=%.2f", frame, rang.x, rang.y, rang.spin))
end
