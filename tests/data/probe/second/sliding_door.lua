-- Sliding door
-- One line a frame on standard input: dt, then the keys that are down.

local OPEN_TIME, HOLD_TIME, WIDTH = 0.8, 1.1, 96
local door = { state = "closed", timer = 0, offset = 0 }

local function smoothstep(t) return t * t * (3 - 2 * t) end

local function enter(state, spent)
  door.state, door.timer = state, door.timer - spent
  print("door is " .. state)
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  door.timer = door.timer + dt
  local t = math.min(1, door.timer / OPEN_TIME)
  if door.state == "closed" and keys.use then
    enter("opening", door.timer - dt)
  elseif door.state == "opening" then
    door.offset = WIDTH * smoothstep(t)
    if t == 1 then enter("open", OPEN_TIME) end
  elseif door.state == "open" and door.timer > HOLD_TIME then
    enter("closing", HOLD_TIME)
  elseif door.state == "closing" then
    door.offset = WIDTH * (1 - smoothstep(t))
    if t == 1 then enter("closed", OPEN_TIME) end
  end
  print(string.format("offset=%.2f", door.offset))
end
