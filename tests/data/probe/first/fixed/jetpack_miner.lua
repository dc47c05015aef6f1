-- Jetpack miner
local GRAVITY, JET, WALK = 500, 18, 90
local FLOOR = 560
local m = { x = 40, y = FLOOR, vy = 0, fuel = 100 }

local function update(dt, keys)
  if keys.right then m.x = m.x + WALK * dt end
  if keys.left then m.x = m.x - WALK * dt end
  if keys.space and m.fuel > 0 then
    m.vy = m.vy - JET * 60 * dt
    m.fuel = m.fuel - 30 * dt
  end
  m.vy = m.vy + GRAVITY * dt
  m.y = m.y + m.vy * dt
  if m.y >= FLOOR then
    m.y, m.vy = FLOOR, 0
  end
end

print("Jetpack Miner - press space to fly")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("x=%d y=%d fuel=%.1f", math.floor(m.x + 0.5), math.floor(m.y + 0.5), m.fuel))
end
