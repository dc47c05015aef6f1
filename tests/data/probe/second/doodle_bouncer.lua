-- Doodle bouncer
-- One line a frame on standard input: dt, then the keys that are down.

local WIDTH, GRAVITY, BOUNCE = 320, 1000, 620
local TILT, MAX_VX = 700, 260
local d = { x = 160, y = 0, vx = 0, vy = BOUNCE }

local function update(dt, keys)
  local tilt = (keys.right and 1 or 0) - (keys.left and 1 or 0)
  if tilt ~= 0 then
    d.vx = math.max(-MAX_VX, math.min(MAX_VX, d.vx + tilt * TILT * dt))
  else
    d.vx = d.vx - d.vx * 5 * dt
  end
  d.x = d.x + d.vx * dt
  if d.x > WIDTH then d.x = d.x - WIDTH elseif d.x < 0 then d.x = d.x + WIDTH end
  d.y = d.y + d.vy * dt - GRAVITY * dt * dt / 2
  d.vy = d.vy - GRAVITY * dt
  if d.y < 0 and d.vy < 0 then d.y, d.vy = 0, BOUNCE end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(math.floor(d.x), math.floor(d.y))
end
