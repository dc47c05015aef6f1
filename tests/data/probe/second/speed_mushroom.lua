-- Speed mushroom
-- One line a frame on standard input: dt, then the keys that are down.

local BASE, BOOSTED, BOOST_LENGTH = 90, 200, 75
local hero = { x = 0, y = 128, boost = nil }
local pickup = { x = 60, taken = false }

local function update(dt, keys)
  if not pickup.taken and hero.x >= pickup.x then
    pickup.taken, hero.boost = true, 0
    print("picked up a mushroom")
  end
  if hero.boost then
    hero.boost = hero.boost + 1
    if hero.boost > BOOST_LENGTH then hero.boost = nil end
  end
  local speed = hero.boost and BOOSTED or BASE
  if keys.right then hero.x = hero.x + speed * dt end
  if keys.left then hero.x = hero.x - speed * dt end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("%.2f %.2f", hero.x, hero.y))
end
