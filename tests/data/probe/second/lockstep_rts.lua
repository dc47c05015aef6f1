-- Lockstep rts
-- One line a frame on standard input: dt, then the keys that are down.

local TURN = 1 / 20
local unit = { x = 10, y = 10, px = 10, py = 10, speed = 0 }
local goal, queued, clock = nil, false, 0

local function simulate()
  unit.px, unit.py = unit.x, unit.y
  if queued then goal, queued = { x = 90, y = 55 }, false end
  if not goal then return end
  local dx, dy = goal.x - unit.x, goal.y - unit.y
  local dist = math.sqrt(dx * dx + dy * dy)
  unit.speed = math.min(unit.speed + 0.2, 1.8, dist)
  if dist < 0.01 then goal = nil return end
  unit.x = unit.x + dx / dist * unit.speed
  unit.y = unit.y + dy / dist * unit.speed
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  if keys.move then queued = true end
  clock = clock + dt
  while clock >= TURN do
    simulate()
    clock = clock - TURN
  end
  local a = clock / TURN
  print(string.format("unit x=%.3f y=%.3f", unit.px + (unit.x - unit.px) * a, unit.py + (unit.y - unit.py) * a))
end
