-- Rogue roll
local WALK, ROLL_SPEED = 100, 260
local ROLL_TIME, COOLDOWN = 0.35, 1.0
local r = { x = 0, roll = 0, cooldown = 0, stamina = 100 }

local function update(dt, keys)
  r.cooldown = math.max(0, r.cooldown - dt)
  if keys.roll and r.cooldown == 0 and r.stamina >= 30 then
    r.roll, r.cooldown = ROLL_TIME, COOLDOWN
    r.stamina = r.stamina - 30
    print("[player] rolling")
  end
  if r.roll > 0 then
    r.roll = r.roll - dt
    r.x = r.x + ROLL_SPEED * dt
  else
    if keys.right then r.x = r.x + WALK * dt end
    r.stamina = math.min(100, r.stamina + 12 * dt)
  end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("x=%.2f cooldown=%.2f stamina=%.1f", r.x, r.cooldown, r.stamina))
end
