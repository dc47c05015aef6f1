-- Forest camera
local player = { x = 400, speed = 240 }
local camera = { x = 0 }
local SCREEN_W, LEVEL_W = 800, 3200

local function lerp(a, b, t) return a + (b - a) * t end
local function clamp(v, lo, hi) return math.max(lo, math.min(hi, v)) end

local function update(dt, keys)
  if keys.right then
    player.x = player.x + player.speed * dt
  elseif keys.left then
    player.x = player.x - player.speed * dt
  end
  player.x = clamp(player.x, 0, LEVEL_W)
  local goal = clamp(player.x - SCREEN_W / 2, 0, LEVEL_W - SCREEN_W)
  camera.x = lerp(camera.x, goal, 0.06)
end

print("player_x,cam_x")
for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  update(dt, keys)
  print(string.format("%.2f,%.2f", player.x, camera.x))
end
