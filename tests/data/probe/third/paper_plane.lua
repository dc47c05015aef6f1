-- Paper plane
-- One line a frame on standard input: dt, then the keys that are down.

local GRAVITY, LIFT, AIR = 9.8, 0.011, 0.25
local plane = { x = 0, y = 40, vx = 0, vy = 0, flying = false }

local function fly(dt)
  plane.vy = plane.vy - GRAVITY * dt
  plane.vy = plane.vy + plane.vx * LIFT
  plane.vx = plane.vx * (1 - AIR * dt)
  plane.vy = plane.vy * (1 - AIR * dt)
  plane.x = plane.x + plane.vx * dt
  plane.y = plane.y + plane.vy * dt
  if plane.y < 0 then plane.y, plane.flying = 0, false end
end

print("Paper Plane v1.2")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  if keys.throw and plane.x == 0 then
    plane.vx, plane.vy, plane.flying = 14, 2, true
  end
  if plane.flying then fly(dt) end
  print("x=" .. plane.x .. " y=" .. plane.y)
end
