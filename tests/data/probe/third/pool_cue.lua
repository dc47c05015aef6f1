-- Pool cue
-- One line a frame on standard input: dt, then the keys that are down.

local W, H, R = 2.24, 1.12, 0.028
local CLOTH, CUSHION = 0.45, 0.85
local ball = { x = 0.56, y = 0.56, vx = 0, vy = 0 }
local struck = false

local function cushion(p, v, size)
  if p < R then return 2 * R - p, -v * CUSHION end
  if p > size - R then return 2 * (size - R) - p, -v * CUSHION end
  return p, v
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  if keys.shoot and not struck then
    ball.vx, ball.vy, struck = 1.7, 0.7, true
  end
  local speed = math.sqrt(ball.vx ^ 2 + ball.vy ^ 2)
  if speed > 0 then
    local k = math.max(0, speed - CLOTH * dt) / speed
    ball.vx, ball.vy = ball.vx * k, ball.vy * k
  end
  ball.x, ball.vx = cushion(ball.x + ball.vx * dt, ball.vx, W)
  ball.y, ball.vy = cushion(ball.y + ball.vy * dt, ball.vy, H)
  print(string.format("%.3f %.3f", ball.x, ball.y))
end
