-- Rock blaster
local W, H = 800, 600
local THRUST, TURN, SOFT_LIMIT = 380, 2.5, 200
local ship = { x = 400, y = 300, vx = 0, vy = 0, angle = 0 }

local function update(dt, keys)
  if keys.left then ship.angle = ship.angle - TURN * dt end
  if keys.right then ship.angle = ship.angle + TURN * dt end
  if keys.up then
    ship.vx = ship.vx + math.cos(ship.angle) * THRUST * dt
    ship.vy = ship.vy + math.sin(ship.angle) * THRUST * dt
  end
  if math.sqrt(ship.vx ^ 2 + ship.vy ^ 2) > SOFT_LIMIT then
    local k = 0.985
    ship.vx, ship.vy = ship.vx * k, ship.vy * k
  end
  ship.x = (ship.x + ship.vx * dt) % W
  ship.y = (ship.y + ship.vy * dt) % H
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("x %.2f y %.2f angle %.3f", ship.x, ship.y, ship.angle))
end
