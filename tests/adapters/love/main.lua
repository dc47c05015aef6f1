local player = { x = 100, y = 0, vy = 0 }
local frames, font = 0, nil

function love.load()
    font = love.graphics.newFont(14)
    math.randomseed(os.time())
    player.x = player.x + math.random() + love.math.random()
end

function love.keypressed(key)
    if key == "space" and player.y == 0 then
        player.vy = -400
    end
end

function love.update(dt)
    frames = frames + 1
    if love.keyboard.isDown("d", "right") then
        player.x = math.min(player.x + 180 * dt, love.graphics.getWidth())
    end
    player.vy = player.vy + 900 * dt
    player.y = player.y + player.vy * dt
    if player.y > 0 then
        player.y, player.vy = 0, 0
    end
end

function love.draw()
    love.graphics.print(frames, font)
    love.graphics.circle("fill", player.x, 500 + player.y, 10)
end
