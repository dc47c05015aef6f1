-- Air puck
local puck = { x = 100, y = 100, vx = 0, vy = 0 }
local PUSH, DRAG, REST = 700, 2.2, 0.15

local function axis(v, input, dt)
  v = v + input * PUSH * dt
  v = v * math.exp(-DRAG * dt)
  if math.abs(v) < REST then v = 0 end
  return v
end

local function update(dt, keys)
  local ix = (keys.right and 1 or 0) - (keys.left and 1 or 0)
  local iy = (keys.down and 1 or 0) - (keys.up and 1 or 0)
  puck.vx = axis(puck.vx, ix, dt)
  puck.vy = axis(puck.vy, iy, dt)
  puck.x = puck.x + puck.vx * dt
  puck.y = puck.y + puck.vy * dt
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(puck.x .. " " .. puck.y)
end
