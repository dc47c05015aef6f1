struct Vector
{
    public float X, Y;
}

class Player
{
    Vector position;
    public float Fall { get; private set; }

    public void Update(float dt, bool right, bool dive)
    {
        if (right) position.X += 180f * dt;
        if (dive) Fall += 900f * dt;
        position.Y += Fall * dt;
    }
}

static class Game
{
    static void Main()
    {
        var player = new Player();
        while (TruearcProbe.NextFrame())
        {
            player.Update(TruearcProbe.Dt, TruearcProbe.IsDown("right"), TruearcProbe.IsDown("space"));
            TruearcProbe.Follow("player", player);
        }
    }
}
