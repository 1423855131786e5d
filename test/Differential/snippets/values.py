"""Short loops whose trip count is nearly always the same."""

REWRITES = {"guess-trips": ["loop ran"], "version-loops": ["loop unrolled"]}
KINDS = dict.fromkeys(REWRITES, ["counter"])


def _count(g):
    """Declares Count, which now and then is another or none."""
    usual = g.rng.choice(["2", "3", "4", "8", "11", "16", "4 << draw() % 3"])
    kind = g.rng.choice(["int", "unsigned", "size_t", "uint8_t", "short"])
    return f"""volatile int Hidden = draw() % 25 ? {usual} : draw() % 20;
        {kind} Count = Hidden;"""


def block_of_pixels(g):
    """The rows that it reads and writes often overlap."""
    loop = g.rng.choice(
        [
            "for (int I = 0; I < Count; ++I) To[I] = From[I] ^ To[I] * 41;",
            "for (int I = Count; I > 0; --I) To[I - 1] = From[I - 1] + I;",
            "for (int I = 0; I < Count; ++I) if (From[I] > 50) To[I] = From[I] - 9;",
        ]
    )
    return (
        "",
        f"""{_count(g)}
        int Rows = 1 + X % 3;
        char *First = place(Rows * Count), *Second = place(Rows * Count);
        for (int Row = 0; Row < Rows; ++Row) {{
        char *To = First + Row * Count, *From = Second + Row * Count;
        {loop}
        }}
        return digest(First, Rows * Count);""",
    )


def short_sum(g):
    """The loop's values are used after it."""
    step = f"Y = Y * {g.rng.randrange(1, 9)} + (*At ^ X);"
    loop = g.rng.choice(
        [
            f"for (char *End = At + Count; At != End; ++At) {step}",
            f"if (Count) do {{ {step} ++At; }} while (--Count);",
            f"for (; Count > 0; --Count, ++At) {step}",
        ]
    )
    return "", f"{_count(g)}\nchar *At = place(Count);\n{loop}\nreturn Y + (At - Page);"


SHAPES = [block_of_pixels, short_sum] * 2
