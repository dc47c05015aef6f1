-- Capped knight
local knight = { x = 50, y = 300, vx = 0, vy = 0 }
local GRAVITY, JUMP, ACCEL, FRICTION, TOP = 900, 450, 1000, 1400, 200
local WALL = 380

local function update(dt, keys)
  dt = math.min(dt, 1 / 20)
  if keys.right then
    knight.vx = math.min(TOP, knight.vx + ACCEL * dt)
  else
    knight.vx = math.max(0, knight.vx - FRICTION * dt)
  end
  if keys.jump and knight.y >= 300 then knight.vy = -JUMP end
  knight.vy = knight.vy + GRAVITY * dt
  knight.x = knight.x + knight.vx * dt
  knight.y = knight.y + knight.vy * dt
  if knight.y > 300 then knight.y, knight.vy = 300, 0 end
  if knight.x > WALL then knight.x, knight.vx = WALL, 0 end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(("pos (%.2f, %.2f) vel (%.2f, %.2f)"):format(knight.x, knight.y, knight.vx, knight.vy))
end
