-- Block faller
-- One line a frame on standard input: dt, then the keys that are down.

local NORMAL, SOFT_DROP = 4, 20 -- rows a second
local ROWS = 40
local piece = { row = 0, col = 4 }
local progress, locked = 0, false

local function fall(dt, keys)
  progress = progress + (keys.down and SOFT_DROP or NORMAL) * dt
  while progress >= 1 and not locked do
    progress = progress - 1
    piece.row = piece.row + 1
    if piece.row == ROWS then
      locked = true
      print("piece locked")
    end
  end
end

for line in io.lines() do
  local dt = tonumber(line:match("%S+"))
  local keys = {}
  for word in line:gmatch(" (%S+)") do keys[word] = true end
  if not locked then fall(dt, keys) end
  print("col " .. piece.col .. " row " .. piece.row)
end
