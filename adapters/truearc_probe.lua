-- Plays a LÖVE 11 game for `truearc probe`: with no window, on the probe's clock and keys.
-- First: add the line require("truearc_probe") to conf.lua, which you may have to create
-- Run: truearc probe --key right@0.25-1.5 --key space@0.5-0.75 -- love .
--
-- It does nothing unless the probe runs the game. A key is named as in love.keyboard.
-- luacheck: globals love math print

-- What to follow, such as { "player", "camera.zoom" }. If empty, the game's variables and their fields.
local FOLLOW = {}
-- A name with one of these words reflects the frame rate even in a sound game, or is not motion.
local SKIPPED = " acc accum accumulator alpha clock color colour delta dt event fps frame frames lag"
    .. " last ms now old prev previous remainder step steps tick ticks timestamp "
-- These keep tiles and particles from crowding out the player.
local MAX_NUMBERS, MAX_DEPTH, MAX_ITEMS = 100, 5, 8

local frames_file = os.getenv("TRUEARC_FRAMES")
if not frames_file then
    return
end
package.loaded[...] = true -- The file that required this one is run again below.

local function fail(message)
    io.stderr:write(tostring(message), "\n")
    os.exit(1)
end

local function nothing() end

local function constant(...)
    local values = { ... }
    return function() return unpack(values) end
end

-- Following numbers

local BUILTINS = "_G.arg.bit.coroutine.debug.io.jit.love.math.os.package.string.table"
local is_stand_in = setmetatable({}, { __mode = "k" })

local BODY = {
    x = function(body) return body:getX() end,
    y = function(body) return body:getY() end,
    vx = function(body) return (body:getLinearVelocity()) end,
    vy = function(body) return (select(2, body:getLinearVelocity())) end,
    angle = function(body) return body:getAngle() end,
}

local function is_body(value)
    return type(value) == "userdata" and tostring(value):find("^Body: ") ~= nil
end

local function field(owner, key)
    if type(owner) == "table" then
        return rawget(owner, key)
    elseif is_body(owner) then
        return not owner:isDestroyed() and BODY[key](owner)
    elseif type(owner) == "cdata" then
        return select(2, pcall(function() return owner[key] end))
    end
end

-- Sorted, since the order of `pairs` differs from run to run.
local function keys_of(value)
    local keys = {}
    if type(value) == "cdata" then
        return { "x", "y", "z" }
    elseif is_body(value) then
        return keys_of(BODY)
    elseif type(value) == "table" and not is_stand_in[value] then
        for key in next, value do
            if type(key) == "string" and key:find("^[%a_][%w_]*$") then
                keys[#keys + 1] = key
            end
        end
        table.sort(keys)
        for index = 1, #value <= MAX_ITEMS and #value or 0 do
            keys[#keys + 1] = index
        end
    end
    return keys
end

local function is_within(name, label)
    return ("." .. label .. "."):find("." .. name .. ".", 1, true) ~= nil
end

local function is_skipped(name)
    if is_within(name, table.concat(FOLLOW, ".")) then
        return false
    end
    for word in name:gsub("(%l)(%u)", "%1_%2"):lower():gmatch("%l+") do
        if SKIPPED:find(" " .. word .. " ", 1, true) then
            return true
        end
    end
    return false
end

-- Searches breadth first from the globals and the callbacks, so that each number gets its shortest
-- label. A file's locals are the upvalues of its functions.
local function find_numbers()
    local queue, seen, numbers, matched = {}, { [_G] = true, [love] = true, [math] = true }, {}, {}
    local function add(label, get, depth)
        if depth <= MAX_DEPTH and not is_skipped(label:match("[^.]*$")) then
            queue[#queue + 1] = { label = label, get = get, depth = depth }
        end
    end
    local function add_number(item)
        local is_wanted = #FOLLOW == 0 and item.label:match("[^.]*$"):find("%l")
        for _, name in ipairs(FOLLOW) do
            if is_within(name, item.label) then
                matched[name], is_wanted = true, true
            end
        end
        if is_wanted and not seen[item.label] then
            seen[item.label], numbers[#numbers + 1] = true, item
            item.rank = #numbers + (item.label:lower():find("player") and 0 or 1e9)
        end
    end
    local function add_parts(item, value)
        for _, key in ipairs(keys_of(value)) do
            local name = type(key) == "number" and "item" .. key or key
            add(item.label .. "." .. name, function() return field(item.get(), key) end, item.depth + 1)
        end
        if type(value) == "table" and not is_stand_in[value] then
            add(item.label .. ".class", constant(getmetatable(value)), item.depth + 1)
        elseif type(value) == "function" and debug.getinfo(value, "S").what == "Lua"
            and debug.getinfo(value, "S").source ~= debug.getinfo(1, "S").source then
            for index = 1, debug.getinfo(value, "u").nups do
                local function get() return (select(2, debug.getupvalue(value, index))) end
                add(debug.getupvalue(value, index), get, 1)
            end
        end
    end

    for _, name in ipairs(keys_of(_G)) do
        if not is_within(name, BUILTINS) then
            add(name, function() return rawget(_G, name) end, 1)
        end
    end
    for _, name in ipairs({ "update", "keypressed", "draw", "load" }) do
        add_parts({ label = name, depth = 0 }, love[name])
    end
    for _, item in ipairs(queue) do
        local value = item.get()
        if type(value) == "number" then
            add_number(item)
        elseif type(value) ~= "nil" and type(value) ~= "string" and not seen[value] then
            seen[value] = true
            add_parts(item, value)
        end
    end
    for _, name in ipairs(FOLLOW) do
        if not matched[name] then
            return {}
        end
    end
    table.sort(numbers, function(a, b) return a.rank < b.rank end)
    return { unpack(numbers, 1, math.min(#numbers, MAX_NUMBERS)) }
end

local numbers, cells, frame, rows = {}, {}, 0, 0

-- A number has its first value until the game makes it, and its last once it is gone.
local function print_state()
    numbers = #numbers > 0 and numbers or find_numbers()
    for index, number in ipairs(numbers) do
        local value = number.get()
        if type(value) == "number" and value ~= number.value then
            number.value, cells[index] = value, ("%s=%.17g"):format(number.label, value)
        end
    end
    if #cells > 0 then
        io.stdout:write((table.concat(cells, " ") .. "\n"):rep(frame - rows))
        rows = frame
    end
end

-- The clock and the keys

local next_line, now, dt, down = io.lines(frames_file), 0, 0, {}

local function next_frame()
    if frame > 0 then
        print_state()
    end
    local line = next_line()
    if not line then
        if rows < frame then
            fail("truearc_probe.lua: found no numbers to follow. FOLLOW is {" .. table.concat(FOLLOW, ", ") .. "}")
        end
        os.exit(0)
    end
    local seconds, names = line:match("(%S+)(.*)")
    local was_down = down
    frame, dt, down = frame + 1, tonumber(seconds), {}
    now = now + dt
    for key in names:gmatch("%S+") do
        down[key], down[#down + 1] = true, key
        if not was_down[key] then
            if not pcall(love.keyboard.getScancodeFromKey, key) then
                fail("truearc_probe.lua: LÖVE has no key `" .. key .. "`. Name one such as right, space, return or a")
            end
            love.event.push("keypressed", key, key, false)
        end
    end
    for _, key in ipairs(was_down) do
        if not down[key] then
            love.event.push("keyreleased", key, key)
        end
    end
end

local function is_down(key, ...)
    if type(key) == "table" then
        return is_down(unpack(key))
    end
    return key ~= nil and (down[key] or is_down(...))
end

-- The window and the sound

-- A module or an object that has these functions, and any other, which does nothing.
local function stand_in(own)
    is_stand_in[own] = true
    return setmetatable(own, {
        __index = function(_, name)
            if name == "getFont" or name == "clone" or tostring(name):find("^new") then
                return function() return stand_in({}) end
            end
            return tostring(name):find("^get") and constant(1, 1, 1, 1) or nothing
        end,
    })
end

local function sized(object, width, height)
    object.getWidth, object.getHeight = constant(width), constant(height)
    object.getDimensions = constant(width, height)
    return object
end

local function replace_devices(window)
    local graphics = sized(stand_in({}), window.width, window.height)
    function graphics.newImage(source)
        local pixels = type(source) == "string" and love.image.newImageData(source) or source
        return sized(stand_in({}), pixels:getDimensions())
    end
    function graphics.newCanvas(width, height)
        return sized(stand_in({}), width or graphics.getWidth(), height or graphics.getHeight())
    end
    function graphics.newQuad(x, y, width, height)
        return stand_in({ getViewport = constant(x, y, width, height) })
    end
    function graphics.setNewFont() return stand_in({}) end
    graphics.getSupported, graphics.getCanvasFormats = constant({}), constant({})
    love.graphics, love.audio = graphics, stand_in({})
    love.window = stand_in({
        setMode = function(width, height)
            sized(graphics, width > 0 and width or 1920, height > 0 and height or 1080)
            return true
        end,
        getMode = function() return graphics.getWidth(), graphics.getHeight(), {} end,
        getDesktopDimensions = constant(1920, 1080),
    })
    love.window.updateMode = love.window.setMode
    love.mouse, love.touch = stand_in({}), stand_in({ getTouches = constant({}) })
    love.joystick = stand_in({ getJoysticks = constant({}), getJoystickCount = constant(0) })
    love.keyboard.isDown, love.keyboard.isScancodeDown = is_down, is_down
    love.event.pump = next_frame
    love.timer = stand_in({
        step = function() return dt end,
        getDelta = function() return dt end,
        getAverageDelta = function() return dt end,
        getTime = function() return now end,
        getFPS = function() return dt > 0 and 1 / dt or 0 end,
    })
end

local function play()
    function print(...)
        for index = 1, select("#", ...) do
            io.stderr:write(tostring((select(index, ...))), "\t")
        end
        io.stderr:write("\n")
    end
    local conf = { window = { width = 800, height = 600 }, modules = {}, audio = {} }
    if love.filesystem.getInfo("conf.lua") then
        love.filesystem.load("conf.lua")()
    end
    if love.conf then
        love.conf(conf)
    end
    for name in ("data event font image keyboard math physics sound system thread"):gmatch("%S+") do
        require("love." .. name)
    end
    love.createhandlers()
    love.filesystem.setIdentity("truearc-probe") -- The player's own saves stay as they are.
    replace_devices(conf.window or { width = 800, height = 600 })
    math.randomseed(1)
    love.math.setRandomSeed(1)
    math.randomseed, love.math.setRandomSeed = nothing, nothing

    assert(love.filesystem.load("main.lua"))()
    local step = love.run()
    repeat until step()
    fail("truearc_probe.lua: the game quit in frame " .. frame)
end

-- The probe shows the end of the error output. So the message comes last, and LÖVE's own start is cut.
xpcall(play, function(message)
    fail(debug.traceback("", 2):gsub("\n[^\n]*in function 'xpcall'.*", "") .. "\n" .. tostring(message))
end)
fail("truearc_probe.lua: the game ran out of stack or memory")
