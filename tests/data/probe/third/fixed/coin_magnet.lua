-- Coin magnet
-- One line a frame on standard input: dt, then the keys that are down.

local PULL, RANGE, DRAG, WALK = 0.2, 150, 4, 160
local hero = { x = 0 }
local coin = { x = 280, vx = 0 }

local function updateCoin(dt)
  local dx = hero.x - coin.x
  if math.abs(dx) < RANGE then
    coin.vx = coin.vx + dx * PULL * 60 * dt
  end
  coin.vx = coin.vx * math.exp(-DRAG * dt)
  coin.x = coin.x + coin.vx * dt
end

local function updateHero(dt, keys)
  if keys.right then hero.x = hero.x + WALK * dt end
  if keys.left then hero.x = hero.x - WALK * dt end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  updateHero(dt, keys)
  updateCoin(dt)
  print(string.format('{"hero_x": %.2f, "coin_x": %.2f}', hero.x, coin.x))
end
