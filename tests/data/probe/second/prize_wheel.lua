-- Prize wheel
-- One line a frame on standard input: dt, then the keys that are down.

local TORQUE, MAX_SPIN = 900, 1080
local wheel = { angle = 0, spin = 0 }
local spinning = false

local function update(dt, keys)
  if keys.space then
    wheel.spin = math.min(MAX_SPIN, wheel.spin + TORQUE * dt)
    spinning = true
  else
    wheel.spin = wheel.spin * 0.985
  end
  if spinning and not keys.space and wheel.spin < 1 then
    wheel.spin, spinning = 0, false
    print("We have a winner!")
  end
  wheel.angle = (wheel.angle + wheel.spin * dt) % 360
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("angle=%.2f", wheel.angle))
end
