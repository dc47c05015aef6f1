-- Patrol guard
-- One line a frame on standard input: dt, then the keys that are down.

local route = { { 100, 100 }, { 260, 100 }, { 260, 220 }, { 100, 220 } }
local guard = { x = 100, y = 100, next = 2, wait = 0 }
local thief = 0
local SPEED, PAUSE = 130, 0.4

local function patrol(dt)
  if guard.wait > 0 then
    guard.wait = guard.wait - dt
    return
  end
  local goal = route[guard.next]
  local dx, dy = goal[1] - guard.x, goal[2] - guard.y
  local dist = math.sqrt(dx * dx + dy * dy)
  if dist <= SPEED * dt then
    guard.x, guard.y = goal[1], goal[2]
    guard.next, guard.wait = guard.next % #route + 1, PAUSE
  else
    guard.x = guard.x + dx / dist * SPEED * dt
    guard.y = guard.y + dy / dist * SPEED * dt
  end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  patrol(dt)
  if keys.right then thief = thief + 70 * dt end
  print(string.format("guard.x=%.1f guard.y=%.1f thief.x=%.1f", guard.x, guard.y, thief))
end
