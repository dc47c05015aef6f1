// Steps a throw against its class, and prints the bits of every class that is named on the command line.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

static class Check
{
    static void Print(IEnumerable<double> values)
    {
        foreach (long bits in values.Select(BitConverter.DoubleToInt64Bits).Where(it => it != 0))
            Console.WriteLine(bits.ToString("x16"));
    }

    static void Print(string text)
    {
        if (text != null) Console.WriteLine(string.Concat(Encoding.UTF8.GetBytes(text).Select(it => it.ToString("x2"))));
    }

    static T Field<T>(object owner, string name) =>
        (T)(owner as Type ?? owner.GetType()).GetField(name).GetValue(owner);

    static void PrintState(object state)
    {
        if (state == null) return;
        foreach (string part in new[] { "Position", "Velocity", "Spin", "Orientation" })
            Print(Field<double[]>(state, part));
    }

    static void PrintGolden(Type golden)
    {
        Print(Field<string>(golden, "Name"));
        foreach (string text in Field<Dictionary<string, string>>(golden, "Texts").Values) Print(text);
        Print(Field<Dictionary<string, double[]>>(golden, "Numbers").Values.SelectMany(it => it));
        foreach (string column in Field<string[]>(golden, "Columns")) Print(column);
        Print(Field<double[,]>(golden, "Rows").Cast<double>());
        foreach (object it in Field<Array>(golden, "Events"))
        {
            Print(Field<string>(it, "Kind"));
            Print(new[] { Field<double>(it, "Time") });
            Console.WriteLine(string.Join(" ", new[] { "Wall", "Obstacle", "Link" }.Select(name => Field<int>(it, name))));
            Print(Field<string>(it, "Body"));
            PrintState(Field<object>(it, "State"));
            Print(Field<string>(it, "Other"));
            PrintState(Field<object>(it, "OtherState"));
        }
    }

    // The trapezoid rule is exact under gravity alone.
    static bool ThrowFollows()
    {
        var keys = Truearc.Golden_vacuum.Numbers;
        double[,] rows = Truearc.Golden_vacuum.Rows;
        double gravity = keys["gravity"][1], dt = 1 / keys["hz"][0], y = rows[0, 2], vy = rows[0, 4];
        for (int row = 1; row < rows.GetLength(0); row++)
        {
            y += (vy + gravity * dt / 2) * dt;
            vy += gravity * dt;
            if (Math.Abs(y - rows[row, 2]) > 1e-10) return false;
        }
        return rows.GetLength(0) > 1;
    }

    static int Main(string[] names)
    {
        foreach (string name in names) PrintGolden(Type.GetType("Truearc.Golden_" + name, true));
        return ThrowFollows() ? 0 : 1;
    }
}
