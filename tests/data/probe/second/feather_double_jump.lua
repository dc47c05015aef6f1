-- Feather double jump
-- One line a frame on standard input: dt, then the keys that are down.

local GRAVITY, JUMP, GLIDE_FALL, RUN = 900, 440, 70, 150
local p = { x = 0, y = 0, vy = 0, jumps = 2, held = false }

local function update(dt, keys)
  if keys.right then p.x = p.x + RUN * dt end
  if keys.jump and not p.held and p.jumps > 0 then
    p.vy, p.jumps = JUMP, p.jumps - 1
  end
  p.held = keys.jump
  local before = p.vy
  p.vy = p.vy - GRAVITY * dt
  if keys.jump and p.vy < -GLIDE_FALL then p.vy = -GLIDE_FALL end
  p.y = p.y + (before + p.vy) / 2 * dt
  if p.y <= 0 then p.y, p.vy, p.jumps = 0, 0, 2 end
end

local t = 0
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  t = t + dt
  update(dt, keys)
  print(string.format("[%.3f] x=%.2f y=%.2f jumps=%d", t, p.x, p.y, p.jumps))
end
