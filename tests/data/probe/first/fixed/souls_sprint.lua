-- Souls sprint
local WALK, SPRINT = 3.0, 6.0
local DRAIN, REGEN, REGEN_DELAY = 55, 0.4, 0.5
local hero = { z = 0, speed = 0, stamina = 100, rest = 0 }

local function update(dt, keys)
  local want = keys.up and WALK or 0
  if keys.up and keys.shift and hero.stamina > 0 then
    want = SPRINT
    hero.stamina = math.max(0, hero.stamina - DRAIN * dt)
    hero.rest = 0
  else
    hero.rest = hero.rest + dt
    if hero.rest > REGEN_DELAY then
      hero.stamina = math.min(100, hero.stamina + REGEN * 60 * dt)
    end
  end
  hero.speed = want + (hero.speed - want) * math.exp(-8 * dt)
  hero.z = hero.z + hero.speed * dt
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("z=%.3f stamina=%.2f", hero.z, hero.stamina))
end
