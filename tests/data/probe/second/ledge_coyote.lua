-- Ledge coyote
-- One line a frame on standard input: dt, then the keys that are down.

local RUN, GRAVITY, JUMP = 120, 800, 400
local LEDGE_END, LEDGE_Y, PIT_Y = 118, 200, 320
local p = { x = 0, y = LEDGE_Y, vy = 0, coyote = 0, held = false }

local function update(dt, keys)
  if keys.right then p.x = p.x + RUN * dt end
  if keys.jump and not p.held and p.coyote > 0 then
    p.vy, p.coyote = -JUMP, 0
  end
  p.held = keys.jump
  p.y = p.y + (p.vy + GRAVITY * dt / 2) * dt
  p.vy = p.vy + GRAVITY * dt
  local floor = p.x < LEDGE_END and LEDGE_Y or PIT_Y
  if p.y >= floor then
    p.y, p.vy, p.coyote = floor, 0, 10
  elseif p.coyote > 0 then
    p.coyote = p.coyote - 1
  end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("x=%.2f, y=%.2f", p.x, p.y))
end
