-- Wall slider
-- One line a frame on standard input: dt, then the keys that are down.

local GRAVITY, JUMP, RUN = 900, 450, 170
local WALL, LEDGE_END, BOTTOM = 150, 60, 900
local p = { x = 0, y = 200, vy = 0, grounded = true }

local function update(dt, keys)
  local dir = (keys.right and 1 or 0) - (keys.left and 1 or 0)
  p.x = math.min(WALL, p.x + dir * RUN * dt)
  if keys.jump and p.grounded then p.vy = -JUMP end
  local old = p.vy
  if p.x == WALL and dir > 0 and p.vy > 0 then
    p.vy = p.vy * 0.85 + GRAVITY * dt
  else
    p.vy = p.vy + GRAVITY * dt
  end
  p.y = p.y + (old + p.vy) / 2 * dt
  local floor = p.x < LEDGE_END and 200 or BOTTOM
  p.grounded = p.y >= floor
  if p.grounded then p.y, p.vy = floor, 0 end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("x=%.2f y=%.2f", p.x, p.y))
end
