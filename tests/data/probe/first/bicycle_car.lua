-- Bicycle car
local WHEELBASE, MAX_STEER = 70, 0.45
local POWER, BRAKE, ROLLING, DRAG = 320, 300, 0.5, 0.0015
local car = { x = 200, y = 400, heading = 0, speed = 0, steer = 0 }

local function update(dt, keys)
  local want = ((keys.right and 1 or 0) - (keys.left and 1 or 0)) * MAX_STEER
  car.steer = car.steer + math.max(-2.5 * dt, math.min(2.5 * dt, want - car.steer))
  local a = -ROLLING * car.speed - DRAG * car.speed ^ 2
  if keys.up then a = a + POWER end
  if keys.down then a = a - BRAKE end
  car.speed = math.max(0, car.speed + a * dt)
  car.heading = car.heading + car.speed / WHEELBASE * math.tan(car.steer) * dt
  car.x = car.x + math.cos(car.heading) * car.speed * dt
  car.y = car.y + math.sin(car.heading) * car.speed * dt
end

local frame = 0
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  frame = frame + 1
  update(dt, keys)
  print(string.format('{"frame":%d,"x":%.2f,"y":%.2f,"heading":%.3f}', frame, car.x, car.y, car.heading))
end
