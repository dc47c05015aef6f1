-- Bobbing ghost
-- One line a frame on standard input: dt, then the keys that are down.

local ghost = { x = 60, vx = 0, baseY = 140, phase = 0 }
local ACCEL, DRAG, BOB = 300, 2.5, 18

local function update(dt, keys)
  local dir = (keys.right and 1 or 0) - (keys.left and 1 or 0)
  ghost.vx = ghost.vx + (dir * ACCEL - DRAG * ghost.vx) * dt
  ghost.x = ghost.x + ghost.vx * dt
  if keys.up then ghost.baseY = ghost.baseY - 50 * dt end
  if keys.down then ghost.baseY = ghost.baseY + 50 * dt end
  ghost.phase = ghost.phase + 0.05
end

local function draw()
  local y = ghost.baseY + math.sin(ghost.phase) * BOB
  print(string.format("ghost x=%.2f y=%.2f", ghost.x, y))
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  draw()
end
