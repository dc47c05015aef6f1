function love.conf(settings)
    settings.window.width = 4000
end
