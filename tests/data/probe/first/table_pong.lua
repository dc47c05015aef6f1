-- Table pong
local W, H = 640, 360
local ball = { x = 320, y = 180, dx = 3, dy = 2 }
local paddle = { y = 120, h = 70, speed = 220 }

local function update(dt, keys)
  if keys.w then paddle.y = math.max(0, paddle.y - paddle.speed * dt) end
  if keys.s then paddle.y = math.min(H - paddle.h, paddle.y + paddle.speed * dt) end
  ball.x = ball.x + ball.dx
  ball.y = ball.y + ball.dy
  if ball.y < 0 then ball.y, ball.dy = -ball.y, -ball.dy end
  if ball.y > H then ball.y, ball.dy = 2 * H - ball.y, -ball.dy end
  if ball.x > W then ball.x, ball.dx = 2 * W - ball.x, -ball.dx end
  if ball.x < 20 and ball.dx < 0 and ball.y > paddle.y and ball.y < paddle.y + paddle.h then
    ball.dx = -ball.dx
  elseif ball.x < 0 then
    ball.x, ball.y, ball.dx = W / 2, H / 2, 3
  end
end

print("ball_x\tball_y\tpaddle_y")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(ball.x, ball.y, paddle.y)
end
