// Lets `truearc probe` step a game in plain C#.
// First: put the loop from this file's opening comment in Main, and build the game
// Run: truearc probe --key right@0.25-1.5 --key jump@0.5-0.75 -- dotnet bin/Debug/net8.0/Game.dll
//
// The loop goes before the window opens. It is skipped unless the probe runs the game, and it ends
// the program after the last frame.
//
//     while (TruearcProbe.NextFrame())
//     {
//         player.Update(TruearcProbe.Dt, TruearcProbe.IsDown("right"), TruearcProbe.IsDown("jump"));
//         TruearcProbe.Follow("player", player);
//     }

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

public static class TruearcProbe
{
    // A name with one of these words reflects the frame rate even in a sound game, or is not motion.
    const string Skipped = " acc accum accumulator alpha clock color colour delta dt event fps frame"
        + " frames lag last ms now old prev previous remainder step steps tick ticks timestamp ";
    const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public
        | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    static readonly Dictionary<Type, Dictionary<string, FieldInfo>> fieldsByType =
        new Dictionary<Type, Dictionary<string, FieldInfo>>();
    // The console's own writer flushes at each call.
    static readonly StreamWriter output = new StreamWriter(Console.OpenStandardOutput());
    static string[] words = new string[0];

    /// <summary>The frame's length in seconds.</summary>
    public static double Seconds { get; private set; }

    /// <summary>The same as a float.</summary>
    public static float Dt => (float)Seconds;

    /// <summary>Whether the probe holds this key.</summary>
    public static bool IsDown(string key) => Array.IndexOf(words, key) > 0;

    /// <summary>Ends the last frame's line of numbers, and reads the next frame.</summary>
    public static bool NextFrame()
    {
        if (Environment.GetEnvironmentVariable("TRUEARC_HZ") == null) return false;
        if (words.Length > 0) output.WriteLine();
        Console.SetOut(Console.Error); // The game's own printing would split a line.
        words = (Console.ReadLine() ?? "").Split(' ');
        if (words[0] == "")
        {
            output.Flush();
            Environment.Exit(0);
        }
        Seconds = double.Parse(words[0], CultureInfo.InvariantCulture);
        return true;
    }

    /// <summary>Prints a number, or those in an object's fields and in the structs among them.</summary>
    public static void Follow(string label, object value)
    {
        if (value is float || value is double || value is int || value is long || value is decimal)
        {
            double number = Convert.ToDouble(value, CultureInfo.InvariantCulture);
            output.Write(label + "=" + number.ToString("G17", CultureInfo.InvariantCulture) + " ");
        }
        else if (!value.GetType().IsPrimitive && !(value is Enum))
        {
            foreach (var field in FieldsOf(value.GetType()))
                Follow(label + "." + field.Key, field.Value.GetValue(value) ?? 0);
        }
    }

    static Dictionary<string, FieldInfo> FieldsOf(Type type)
    {
        if (fieldsByType.ContainsKey(type)) return fieldsByType[type];
        var fields = new Dictionary<string, FieldInfo>();
        for (var owner = type; owner != null; owner = owner.BaseType)
        {
            foreach (var field in owner.GetFields(Declared).Where(it => it.FieldType.IsValueType))
            {
                // A property's field is called `<Name>k__BackingField`.
                string name = Regex.Match(field.Name, @"\w+").Value;
                var parts = Regex.Split(name, "_|(?<=[a-z])(?=[A-Z])");
                if (!parts.Any(it => Skipped.Contains(" " + it.ToLowerInvariant() + " ")))
                    fields[name] = field;
            }
        }
        return fieldsByType[type] = fields;
    }
}
